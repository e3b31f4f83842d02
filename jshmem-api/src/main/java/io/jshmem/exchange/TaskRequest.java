package io.jshmem.exchange;

import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request whose result is made, once, from that of the runtime's task. */
final class TaskRequest<S, T> implements Request<T> {
    private final Request<S> task;
    private final Function<S, T> maker;
    private @Nullable T made;

    TaskRequest(Request<S> task, Function<S, T> maker) {
        this.task = task;
        this.maker = maker;
    }

    @Override
    public boolean test() {
        return task.test();
    }

    @Override
    public T await() {
        return resultOf(task.await());
    }

    @Override
    public T await(Duration limit) {
        return resultOf(task.await(limit));
    }

    @Override
    public boolean cancel() {
        return task.cancel();
    }

    @Override
    public String toString() {
        return task.toString();
    }

    private synchronized T resultOf(S result) {
        if (made == null) {
            made = maker.apply(result);
        }
        return made;
    }
}
