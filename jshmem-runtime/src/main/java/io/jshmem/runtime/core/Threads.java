package io.jshmem.runtime.core;

/** Ends the runtime's own threads. */
public final class Threads {
    private Threads() {}

    /** Waits for a thread that has been told to stop. An interrupt does not end the wait, and is kept. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
