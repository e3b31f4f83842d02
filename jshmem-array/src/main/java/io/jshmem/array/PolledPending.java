package io.jshmem.array;

import io.jshmem.Pending;
import io.jshmem.Shmem;
import io.jshmem.ShmemTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** An operation that its waiting thread completes by polling. */
final class PolledPending<T extends @Nullable Object> implements Pending<T> {
    private final Shmem shmem;
    private final String description;
    private final BooleanSupplier tryComplete;
    private final T result;
    private boolean complete;

    /** {@code tryComplete} must not block. It is called by one thread at a time, and never after it has returned true. */
    PolledPending(Shmem shmem, String description, BooleanSupplier tryComplete, T result) {
        this.shmem = shmem;
        this.description = description;
        this.tryComplete = tryComplete;
        this.result = result;
    }

    @Override
    public synchronized boolean test() {
        complete = complete || tryComplete.getAsBoolean();
        return complete;
    }

    @Override
    public T await() {
        if (!test()) {
            shmem.waitUntil(this::test);
        }
        return result;
    }

    @Override
    public T await(Duration limit) {
        long startNs = System.nanoTime();
        long limitNs = TimeUnit.NANOSECONDS.convert(limit);
        if (!test()) {
            shmem.waitUntil(() -> test() || System.nanoTime() - startNs >= limitNs);
        }
        if (!test()) {
            throw new ShmemTimeoutException("PE " + shmem.myPe() + " waited " + limit + " for " + description);
        }
        return result;
    }
}
