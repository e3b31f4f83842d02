package io.jshmem.launcher;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.jshmem.Cmp;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricLongArray;
import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.job.bootstrap.LaunchInfo;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;

/** The programs that the launcher's tests run as PEs. The first argument picks one. */
final class Scenarios {
    private Scenarios() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "ring" -> Shmem.run(Scenarios::ring);
            case "twice" -> {
                Shmem.run(Scenarios::ring);
                Shmem.run(Scenarios::ring);
            }
            case "echo" -> echo(List.of(args).subList(1, args.length));
            case "chatter" -> chatter();
            case "checksum" -> checksum();
            case "hold" -> Shmem.run(Scenarios::hold);
            case "stream" -> Shmem.run(Scenarios::stream);
            case "long-signal" -> Shmem.run(Scenarios::longSignal);
            case "route" -> Shmem.run(Scenarios::route);
            case "jvm-signals" -> Shmem.run(Scenarios::jvmSignals);
            case "idle" -> idle();
            case "long-loop" -> Shmem.run(Scenarios::longLoop);
            case "secret" ->
                Shmem.run(_ -> IO.println("secret " + LaunchInfo.readSecret().text()));
            case "fill-heap" ->
                Shmem.run(shmem -> {
                    List<long[]> kept = new ArrayList<>();
                    while (shmem.myPe() == 1) {
                        kept.add(new long[1 << 20]);
                    }
                    IO.println(kept.size());
                });
            case "checkpoint" -> Shmem.run(Scenarios::checkpoint);
            case "threads" -> Shmem.runThreads(2, Scenarios::hold);
            case "throw-and-linger" -> {
                Shmem shmem = Shmem.init();
                new Thread(Scenarios::sleep).start();
                leave(shmem, args);
            }
            case "save-at-exit" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("saved")));
                sleep();
            }
            case "old-global-exit" -> {
                Shmem shmem = Shmem.startPes();
                if (shmem.myPe() == 0) {
                    Thread.sleep(500);
                    shmem.globalExit(7);
                }
            }
            case "skip-init" -> {
                if (launchedPe() != 1) {
                    Shmem.run(Shmem::barrierAll);
                }
            }
            default -> Shmem.run(shmem -> leave(shmem, args));
        }
    }

    private static int launchedPe() {
        return Integer.parseInt(System.getProperty(LaunchInfo.PROPERTY).split(",")[0]);
    }

    private static void ring(Shmem shmem) {
        SymmetricLongArray inbox = shmem.heap().allocateLongs(1);
        inbox.put(0, shmem.myPe(), (shmem.myPe() + 1) % shmem.nPes());
        shmem.barrierAll();
        IO.println("PE " + shmem.myPe() + " on " + HostName.local() + " got " + inbox.getLocal(0) + ", shares with "
                + shmem.shared().nPes());
    }

    /** Prints each argument: as it is, or what it names after {@code env:}, {@code property:}, {@code flag:} or {@code status:}. */
    private static void echo(List<String> args) throws IOException {
        for (String arg : args) {
            String[] parts = arg.split(":", 2);
            IO.println(
                    switch (parts[0]) {
                        case "env" -> System.getenv(parts[1]);
                        case "property" -> System.getProperty(parts[1]);
                        case "flag" ->
                            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                                    .getVMOption(parts[1])
                                    .getValue();
                        case "status" ->
                            Files.readAllLines(Path.of("/proc/self/status")).stream()
                                    .filter(line -> line.startsWith(parts[1]))
                                    .toList();
                        default -> arg;
                    });
        }
    }

    /** Prints 200 numbered lines of 10,000 equal digits, in many small writes. */
    private static void chatter() {
        String piece = String.valueOf(launchedPe()).repeat(1000);
        for (int line = 0; line < 200; line++) {
            for (int pieces = 0; pieces < 10; pieces++) {
                System.out.print(piece);
                System.out.flush();
            }
            System.out.println(" " + line);
        }
    }

    private static void checksum() throws IOException {
        byte[] input = System.in.readAllBytes();
        CRC32 sum = new CRC32();
        sum.update(input);
        IO.println("PE " + launchedPe() + " read " + input.length + " " + sum.getValue());
    }

    /** Runs until PE 0's input ends, with the other PEs in a barrier. */
    private static void hold(Shmem shmem) throws IOException {
        shmem.barrierAll();
        IO.println(
                "PE " + shmem.myPe() + " is process " + ProcessHandle.current().pid());
        System.in.readAllBytes();
        shmem.barrierAll();
    }

    /** All PEs but the last listen for SIGUSR1, and the job goes on until they have heard it, and then a little. */
    private static void checkpoint(Shmem shmem) throws InterruptedException {
        AtomicInteger heard = new AtomicInteger();
        if (shmem.myPe() < shmem.nPes() - 1) {
            shmem.onUserSignal(heard::incrementAndGet);
        }
        shmem.barrierAll();
        IO.println(
                "PE " + shmem.myPe() + " is process " + ProcessHandle.current().pid());
        while (shmem.world().reduce(ReduceOp.SUM, Math.min(1, heard.get())) < shmem.nPes() - 1) {
            Thread.sleep(20);
        }
        Thread.sleep(300);
        IO.println("PE " + shmem.myPe() + " heard " + heard);
    }

    /** Puts to the next PE until the job is ended. */
    private static void stream(Shmem shmem) {
        SymmetricLongArray data = shmem.heap().allocateLongs(100_000);
        for (int round = 0; round < 1_000_000; round++) {
            data.put(0, data, 0, data.length(), (shmem.myPe() + 1) % shmem.nPes());
            shmem.barrierAll();
            if (round == 0) {
                IO.println("PE " + shmem.myPe() + " is process "
                        + ProcessHandle.current().pid());
            }
        }
    }

    /** All PEs wait while 10 MB and a signal go from PE 1 to PE 2. */
    private static void longSignal(Shmem shmem) {
        SymmetricLongArray data = shmem.heap().allocateLongs(1_250_000);
        Signal signal = shmem.heap().allocateSignal();
        if (shmem.myPe() == 1) {
            data.putSignalNbi(0, data, 0, data.length(), signal, SignalOp.SET, 1, 2);
        }
        if (shmem.myPe() > 0) {
            signal.waitUntil(Cmp.EQ, 1);
            signal.set(1, 1);
        }
        shmem.barrierAll();
    }

    /** Moves and checks 1 MiB each way between neighbours, and prints what carries it. */
    private static void route(Shmem shmem) {
        int next = (shmem.myPe() + 1) % shmem.nPes();
        long[] sent = new Random(shmem.myPe()).longs(1 << 17).toArray();
        long[] got = new long[sent.length];
        SymmetricLongArray data = shmem.heap().allocateLongs(sent.length);
        data.put(0, sent, 0, sent.length, next);
        shmem.barrierAll();
        data.get(0, got, 0, got.length, next);
        Shmem.Route route = shmem.route(next);
        IO.println((Arrays.equals(sent, got) ? "right" : "wrong") + " by " + route.small() + " and " + route.bulk());
    }

    /** The JVM needs its own handler of SIGSEGV for a stack overflow, and for a null check in compiled code. */
    private static void jvmSignals(Shmem shmem) {
        int caught = 0;
        for (int i = 0; i < 100_000; i++) {
            try {
                caught -= lengthOf(i % 50_000 == 49_999 ? null : "");
            } catch (NullPointerException e) {
                caught++;
            }
        }
        try {
            caught += depth();
        } catch (StackOverflowError e) {
            caught++;
        }
        IO.println("caught " + caught);
        route(shmem);
    }

    private static int lengthOf(String text) {
        return text.length();
    }

    @SuppressWarnings("InfiniteRecursion")
    private static int depth() {
        return depth() + 1;
    }

    /** PE 1 computes in one counted loop for seconds, while another of its threads collects and PE 0 reads from it. */
    private static void longLoop(Shmem shmem) throws InterruptedException {
        SymmetricLongArray done = shmem.heap().allocateLongs(1);
        for (int i = 0; i < 6000 && shmem.myPe() == 1; i++) {
            done.setLocal(0, (long) roots(30, 300));
        }
        shmem.barrierAll();
        if (shmem.myPe() == 1) {
            CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(System::gc);
            done.put(0, (long) roots(20_000, 30_000), 0);
        }
        while (shmem.myPe() == 0 && done.test(0, Cmp.EQ, 0)) {
            done.get(0, 1);
            Thread.sleep(10);
        }
    }

    private static double roots(int outer, int inner) {
        double root = 1;
        for (int i = 0; i < outer; i++) {
            for (int j = 0; j < inner; j++) {
                root = Math.sqrt(root + j);
            }
        }
        return root;
    }

    /** Never calls init, makes a file as the runtime would, and does not end by itself or when asked to. */
    private static void idle() throws IOException {
        String jobId = System.getProperty(LaunchInfo.PROPERTY).split(",")[2];
        Files.createDirectories(Path.of(System.getenv("JSHMEM_SHM_DIR"), "jshmem-" + jobId + "-litter", "inside"));
        Runtime.getRuntime().addShutdownHook(new Thread(Scenarios::sleep));
        IO.println(
                "PE " + launchedPe() + " is process " + ProcessHandle.current().pid());
        sleep();
    }

    private static void sleep() {
        try {
            Thread.sleep(Duration.ofMinutes(5));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The last PE leaves while the others wait in a barrier. */
    private static void leave(Shmem shmem, String[] args) {
        shmem.barrierAll();
        if (shmem.myPe() == shmem.nPes() - 1) {
            System.out.print("last words");
            switch (args[0]) {
                case "global-exit" -> shmem.globalExit(Integer.parseInt(args[1]));
                case "exit" -> System.exit(Integer.parseInt(args[1]));
                default -> throw new ArithmeticException("out of luck");
            }
        }
        shmem.barrierAll();
        IO.println("PE " + shmem.myPe() + " passed a barrier that one PE never entered");
    }
}
