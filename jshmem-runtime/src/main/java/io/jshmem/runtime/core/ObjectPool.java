package io.jshmem.runtime.core;

import java.util.ArrayDeque;
import java.util.function.Supplier;

/** Keeps a bounded number of unused objects, so that a hot path need not allocate. It is not thread-safe. */
public final class ObjectPool<T> {
    private final ArrayDeque<T> unused = new ArrayDeque<>();
    private final Supplier<T> factory;
    private final int maxUnused;

    public ObjectPool(Supplier<T> factory, int maxUnused) {
        this.factory = factory;
        this.maxUnused = maxUnused;
    }

    /** Returns the object that was given back last, as it was left, or a new one if there is none. */
    public T take() {
        T item = unused.pollLast();
        return item != null ? item : factory.get();
    }

    /** Keeps an object for reuse, unless the pool is full. */
    public void give(T item) {
        if (unused.size() < maxUnused) {
            unused.addLast(item);
        }
    }
}
