package io.jshmem.runtime.host;

import java.time.Duration;

/**
 * Starts and joins the runtime's background threads. They never keep a JVM alive, and an interrupt does not end a join.
 */
public final class DaemonThreads {
    private DaemonThreads() {}

    public static Thread start(String name, Runnable task) {
        return Thread.ofPlatform().daemon().name(name).start(task);
    }

    /** Waits for a thread that has been told to stop. */
    public static void join(Thread thread) {
        join(thread, Duration.ofNanos(Long.MAX_VALUE));
    }

    /** Returns whether the thread ended within the timeout. Preserves the caller's interrupt flag. */
    public static boolean join(Thread thread, Duration timeout) {
        return Uninterruptibly.await(thread::join, timeout);
    }
}
