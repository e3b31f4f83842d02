package io.jshmem.bench.routines;

import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tracks the objects that a sample creates, so that creation and destruction can be timed separately. */
final class CreatedObjects<T> {
    private final Deque<T> objects = new ArrayDeque<>();
    private final Consumer<T> destroy;

    /** Objects that remain when the row ends are destroyed then. */
    CreatedObjects(Run run, Consumer<T> destroy) {
        this.destroy = destroy;
        run.onClose(this::destroyAll);
    }

    long keep(T object) {
        objects.addLast(object);
        return 0;
    }

    T take() {
        return objects.removeLast();
    }

    /** Times {@code create}, which {@linkplain #keep keeps} one object. Destroying the objects is not timed. */
    Trial timeCreating(int batch, Operation create) {
        return Trial.of(create).batch(batch).after(this::destroyAll);
    }

    /** Times {@code call}, which {@linkplain #take takes} one object. Creating the objects is not timed. */
    Trial timeDestroying(int batch, Supplier<T> create, Runnable call) {
        return Trial.of(call).batch(batch).before(() -> {
            for (int i = 0; i < batch; i++) {
                keep(create.get());
            }
        });
    }

    void destroyAll() {
        while (!objects.isEmpty()) {
            destroy.accept(take());
        }
    }
}
