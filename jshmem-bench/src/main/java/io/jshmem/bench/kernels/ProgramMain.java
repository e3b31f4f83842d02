package io.jshmem.bench.kernels;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import java.util.ArrayDeque;
import java.util.Deque;

/** Runs one kernel as a user's program would, with no warm-up and without loading the harness. */
public final class ProgramMain {
    private ProgramMain() {}

    /** Takes a program's label, its size and the number of rounds. PE 0 prints the result if every PE's answer is right. */
    public static void main(String[] args) {
        if (args.length != 3) {
            throw new IllegalArgumentException("the arguments are PROGRAM SIZE ROUNDS, such as: pipeline 4000 60");
        }
        WholeProgram program = WholeProgram.named(args[0]);
        Shmem.run(shmem -> {
            String result = run(shmem, program, Integer.parseInt(args[1]), Integer.parseInt(args[2]));
            if (shmem.myPe() == 0) {
                System.out.println(result);
            }
        });
    }

    /** Returns the line that gives the items of all PEs and the slowest PE's time. Collective. */
    static String run(Shmem shmem, WholeProgram program, int size, int rounds) {
        Deque<Runnable> cleanUps = new ArrayDeque<>();
        Kernel kernel = program.create(
                new KernelContext(
                        shmem,
                        cleanUps::push,
                        what -> new IllegalStateException("wrong result on PE " + shmem.myPe() + ": " + what)),
                size);
        shmem.barrierAll();
        long startNs = System.nanoTime();
        for (int round = 0; round < rounds; round++) {
            kernel.run();
        }
        long kernelNs = shmem.world().reduce(ReduceOp.MAX, System.nanoTime() - startNs);
        kernel.verify();
        shmem.barrierAll();
        cleanUps.forEach(Runnable::run);
        return "verified " + kernel.items * rounds * shmem.nPes() + " items in " + kernelNs + " ns";
    }
}
