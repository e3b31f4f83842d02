package io.jshmem.runtime.host;

import java.time.Duration;

/** Timed waits that an interrupt does not end, for cleanup that must finish. */
public final class Uninterruptibly {
    /** A wait such as {@code Thread::join} or {@code Process::waitFor}, which returns false if it times out. */
    public interface TimedWait {
        boolean await(Duration timeout) throws InterruptedException;
    }

    private Uninterruptibly() {}

    /** Returns whether the wait ended within the timeout. Preserves the caller's interrupt flag. */
    public static boolean await(TimedWait wait, Duration timeout) {
        long startNs = System.nanoTime();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return wait.await(timeout.minusNanos(System.nanoTime() - startNs));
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
