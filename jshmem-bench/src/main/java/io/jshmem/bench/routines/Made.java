package io.jshmem.bench.routines;

import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What a sample has made and not yet destroyed, so that making and destroying can be timed apart. */
final class Made<T> {
    private final Deque<T> things = new ArrayDeque<>();
    private final Consumer<T> destroy;

    /** What is left when the row ends is destroyed then. */
    Made(Run run, Consumer<T> destroy) {
        this.destroy = destroy;
        run.onClose(this::destroyAll);
    }

    long keep(T thing) {
        things.addLast(thing);
        return 0;
    }

    T take() {
        return things.removeLast();
    }

    /** Times {@code make}, which {@linkplain #keep keeps} one thing; a sample's things are destroyed untimed. */
    Trial timeMaking(int batch, Operation make) {
        return Trial.of(make).batch(batch).after(this::destroyAll);
    }

    /** Times {@code call}, which {@linkplain #take takes} one thing; a sample's things are made untimed. */
    Trial timeDestroying(int batch, Supplier<T> make, Runnable call) {
        return Trial.of(call).batch(batch).before(() -> {
            for (int i = 0; i < batch; i++) {
                keep(make.get());
            }
        });
    }

    void destroyAll() {
        while (!things.isEmpty()) {
            destroy.accept(take());
        }
    }
}
