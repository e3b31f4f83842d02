package io.jshmem.exchange;

import io.jshmem.ShmemTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The waiting that all requests share. Its state is guarded by the engine's lock. */
abstract class Operation<T> implements Request<T> {
    final Engine engine;
    private @Nullable T result;
    private @Nullable String failure;

    Operation(Engine engine) {
        this.engine = engine;
    }

    final void complete(T value) {
        result = value;
    }

    final void fail(String cause) {
        failure = cause;
    }

    final boolean isOver() {
        return result != null || failure != null;
    }

    final @Nullable String failure() {
        return failure;
    }

    /** Returns the result of an operation that is over. */
    final T result() {
        if (failure != null || result == null) {
            throw new IllegalStateException(failure);
        }
        return result;
    }

    @Override
    public final boolean test() {
        if (!advance()) {
            engine.wire.poll();
            return false;
        }
        result();
        return true;
    }

    @Override
    public final T await() {
        if (!advance()) {
            engine.shmem.waitUntil(this::advance);
        }
        return result();
    }

    @Override
    public final T await(Duration limit) {
        long start = System.nanoTime();
        long limitNs = TimeUnit.NANOSECONDS.convert(limit);
        engine.shmem.waitUntil(() -> advance() || System.nanoTime() - start >= limitNs);
        if (!advance()) {
            throw new ShmemTimeoutException("PE " + engine.shmem.myPe() + " waited " + limit + " for " + this);
        }
        return result();
    }

    private boolean advance() {
        synchronized (engine) {
            if (!isOver()) {
                engine.progress();
            }
            return isOver();
        }
    }
}
