package demo;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;

public final class App {
    static long sum(Shmem shmem) {
        return shmem.world().reduce(ReduceOp.SUM, shmem.myPe() + 1L);
    }

    public static void main(String[] args) {
        Shmem.run(shmem -> System.out.println("sum " + sum(shmem)));
    }
}
