package io.jshmem;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.time.Duration;

/**
 * A symmetric 64-bit flag or counter that announces data: see {@link SymmetricArray#putSignal}. Get one from
 * {@link SymmetricHeap#allocateSignal} or {@link SymmetricLongArray#signal}.
 */
public final class Signal {
    final SymmetricLongArray word;

    Signal(SymmetricLongArray word) {
        this.word = word;
    }

    /** Returns this PE's value. */
    public long fetch() {
        return Memory.load(word.heap, word.at(0, Long.BYTES), Long.BYTES);
    }

    /** Waits until this PE's value meets the comparison, and returns the value that did. */
    public long waitUntil(Cmp cmp, long value) {
        return word.waitUntil(0, cmp, value);
    }

    /** Waits with a time limit, at which it throws {@link ShmemTimeoutException}. */
    public long waitUntil(Cmp cmp, long value, Duration limit) {
        return word.waitUntil(0, cmp, value, limit);
    }

    /** Tells whether this PE's value meets the comparison now. */
    public boolean test(Cmp cmp, long value) {
        return word.test(0, cmp, value);
    }

    /** Sets the value on {@code pe}. */
    public void set(long value, int pe) {
        word.core.signal(word.at(0, Long.BYTES), AtomicOp.SWAP, value, pe);
    }

    /** Adds to the value on {@code pe}, atomically. */
    public void add(long value, int pe) {
        word.core.signal(word.at(0, Long.BYTES), AtomicOp.ADD, value, pe);
    }

    /** Returns a view whose {@link #set} and {@link #add} use {@code context}. */
    public Signal on(Context context) {
        return new Signal(word.on(context));
    }
}
