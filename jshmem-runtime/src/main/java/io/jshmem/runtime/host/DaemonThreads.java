package io.jshmem.runtime.host;

import java.time.Duration;

/** The runtime's helper threads never keep a JVM alive, and are waited for even by an interrupted caller. */
public final class DaemonThreads {
    private DaemonThreads() {}

    public static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Waits for a thread that has been told to stop. */
    public static void join(Thread thread) {
        join(thread, Duration.ofNanos(Long.MAX_VALUE));
    }

    /** Returns whether the thread ended within the limit. Keeps the caller's interrupt flag. */
    public static boolean join(Thread thread, Duration limit) {
        long startNs = System.nanoTime();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return thread.join(limit.minusNanos(System.nanoTime() - startNs));
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
