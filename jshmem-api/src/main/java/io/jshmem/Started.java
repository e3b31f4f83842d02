package io.jshmem;

import io.jshmem.exchange.Request;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A nonblocking collective, whose result is the array that it fills. */
record Started<T extends @Nullable Object>(Request<?> task, T result) implements Pending<T> {
    @Override
    public boolean test() {
        return task.test();
    }

    @Override
    public T await() {
        task.await();
        return result;
    }

    @Override
    public T await(Duration limit) {
        task.await(limit);
        return result;
    }

    @Override
    public String toString() {
        return task.toString();
    }
}
