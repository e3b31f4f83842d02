package io.jshmem;

import io.jshmem.spi.ReadObserver;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * This PE's copy of a symmetric array, for loops that compute on it. Get one from the array's {@code local()}.
 *
 * <p>Its reads and writes are plain, like those of a Java array, so the JIT compiler can move their checks out of a loop. Only the
 * library's waits, fences and collectives order them with the operations of other PEs. To poll an element that another PE writes,
 * use the array's {@code getLocal} or {@code waitUntil} instead.
 *
 * <p>An index outside the array throws {@link IndexOutOfBoundsException}. Use after the array was freed throws
 * {@link IllegalStateException}. Each method takes an {@code int} or a {@code long} index, since a loop is fastest in the type of
 * its own counter.
 */
public abstract sealed class LocalView
        permits LocalBytes, LocalShorts, LocalInts, LocalLongs, LocalFloats, LocalDoubles {
    final MemorySegment memory;

    private final HeapRange array;
    private final Allocation allocation;
    private final @Nullable ReadObserver observer;
    private final long length;
    private final int intLength;

    LocalView(SymmetricArray<?, ?> array) {
        this.memory = array.localSegment();
        this.array = array;
        this.allocation = array.block;
        this.observer = array.watch;
        this.length = array.length;
        this.intLength = (int) Math.min(length, Integer.MAX_VALUE);
    }

    /** Returns the number of elements. */
    public long length() {
        return length;
    }

    /** Returns the index, once it is checked. */
    final long checked(int index) {
        allocation.checkLive();
        return length == intLength ? Objects.checkIndex(index, intLength) : Objects.checkIndex(index, length);
    }

    final long checked(long index) {
        allocation.checkLive();
        return Objects.checkIndex(index, length);
    }

    /** Returns the checked index of an element that is about to be read, and tells {@code --check} of the read. */
    final long reading(long index) {
        if (observer != null) {
            observer.onRead(array.heap, array.range(index, 1), array.bytes(1));
        }
        return index;
    }

    @Override
    public String toString() {
        return "local view of " + array;
    }
}
