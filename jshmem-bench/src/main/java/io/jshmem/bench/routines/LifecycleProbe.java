package io.jshmem.bench.routines;

import io.jshmem.Shmem;
import io.jshmem.ThreadLevel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The program of a child job. It prints a line {@code routine nanoseconds} for each routine that it times. */
public final class LifecycleProbe {
    static final String INIT = "shmem_init";
    static final String INIT_THREAD = "shmem_init_thread";
    static final String START_PES = "start_pes";
    static final String FINALIZE = "shmem_finalize";

    /** Its line gives the time of the call on the wall clock, as only the parent sees the job end. */
    static final String GLOBAL_EXIT = "shmem_global_exit";

    private LifecycleProbe() {}

    /** Takes the routine to start with. Init ends in finalize, and init_thread in a global exit. */
    public static void main(String[] args) {
        long start = System.nanoTime();
        Shmem shmem = switch (args[0]) {
            case INIT_THREAD -> Shmem.initThread(ThreadLevel.MULTIPLE);
            case START_PES -> Shmem.startPes();
            default -> Shmem.init();
        };
        print(args[0], System.nanoTime() - start);
        shmem.barrierAll();
        if (args[0].equals(INIT)) {
            start = System.nanoTime();
            shmem.close();
            print(FINALIZE, System.nanoTime() - start);
        } else if (args[0].equals(INIT_THREAD)) {
            if (shmem.myPe() == 0) {
                print(GLOBAL_EXIT, wallClockNs());
                shmem.globalExit(0);
            }
            shmem.barrierAll();
        }
    }

    static long wallClockNs() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    }

    private static void print(String routine, long ns) {
        System.out.println(routine + " " + ns);
    }
}
