package io.jshmem.runtime.protocol;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** A queue that reuses its items, and grows only to the most that it has held. Items are numbered from 0. */
final class Ring<T> {
    private final Supplier<T> factory;
    private final List<T> items = new ArrayList<>();
    private int head;
    private int size;
    private long removed;

    Ring(Supplier<T> factory) {
        this.factory = factory;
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
        if (size == items.size()) {
            grow();
        }
        return items.get(place(size++));
    }

    /** Puts a fresh item in place of the last one, and returns it. */
    T renewLast() {
        T item = factory.get();
        items.set(place(size - 1), item);
        return item;
    }

    T first() {
        return items.get(head);
    }

    void removeFirst() {
        head = place(1);
        size--;
        removed++;
    }

    private int place(int index) {
        return (head + index) & (items.size() - 1);
    }

    private void grow() {
        Collections.rotate(items, -head);
        head = 0;
        while (items.size() < Math.max(8, 2 * size)) {
            items.add(factory.get());
        }
    }
}
