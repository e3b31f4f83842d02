package io.jshmem;

import io.jshmem.spi.Waiter;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Time limits of waits. A null limit means none, and then the clock is never read. */
final class Deadlines {
    private Deadlines() {}

    static long start(@Nullable Duration limit) {
        return limit == null ? 0 : System.nanoTime();
    }

    /** Tells whether the limit has passed, and if so ends the wait. */
    static boolean expired(Waiter waiter, int round, long start, @Nullable Duration limit) {
        if (limit == null || System.nanoTime() - start < TimeUnit.NANOSECONDS.convert(limit)) {
            return false;
        }
        waiter.done(round);
        waiter.poll();
        return true;
    }
}
