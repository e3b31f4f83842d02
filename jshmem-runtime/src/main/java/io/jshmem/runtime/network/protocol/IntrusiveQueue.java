package io.jshmem.runtime.network.protocol;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A queue whose items come from a pool and go back to it, so an empty one holds nothing. Items are numbered from 0. */
final class IntrusiveQueue<T extends IntrusiveQueue.Item<T>> {
    /** A node of the queue. */
    abstract static class Item<T> {
        @Nullable
        T next;

        /** Tells whether a thread still reads this item, although it has been removed from its queue. */
        boolean isHeld() {
            return false;
        }
    }

    /** The items that all links of a PE share. It grows only to the most that were in use at once. */
    static final class Pool<T extends Item<T>> {
        /** An item is reused only after this many others, by when its reader has almost always finished with it. */
        private static final int REUSE_DELAY = 8;

        private final Supplier<T> factory;
        private final IntrusiveQueue<T> spare = new IntrusiveQueue<>(this);
        private int used;

        Pool(Supplier<T> factory) {
            this.factory = factory;
        }

        int used() {
            return used;
        }

        private T take() {
            used++;
            T item = spare.size > REUSE_DELAY ? spare.unlink() : null;
            return item == null || item.isHeld() ? factory.get() : item;
        }

        private void giveBack(T item) {
            used--;
            spare.link(item);
        }
    }

    private final Pool<T> pool;
    private @Nullable T first;
    private @Nullable T last;
    private int size;
    private long removed;

    IntrusiveQueue(Pool<T> pool) {
        this.pool = pool;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** Returns the number of the first item, or of the next if there is none. */
    long firstNumber() {
        return removed;
    }

    /** Returns a new last item, as its last use left it. */
    T add() {
        T item = pool.take();
        link(item);
        return item;
    }

    T first() {
        return requireNonNull(first);
    }

    void removeFirst() {
        pool.giveBack(unlink());
    }

    private void link(T item) {
        if (last == null) {
            first = item;
        } else {
            last.next = item;
        }
        last = item;
        size++;
    }

    private T unlink() {
        T item = first();
        first = item.next;
        item.next = null;
        if (--size == 0) {
            last = null;
        }
        removed++;
        return item;
    }
}
