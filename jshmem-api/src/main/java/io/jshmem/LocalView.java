package io.jshmem;

import io.jshmem.spi.ReadObserver;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    /** The most bytes that the JDK gives a buffer. */
    private static final long MAX_BUFFER_BYTES = Integer.MAX_VALUE - 8;

    final MemorySegment memory;

    /**
     * Whether an {@code int} index can use a buffer. C2 removes a segment's range checks from a loop only if the index is computed
     * as a {@code long}, and a buffer's only if it is computed as an {@code int}.
     */
    final boolean fitsBuffer;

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
        this.intLength = (int) length;
        this.fitsBuffer = memory.byteSize() <= MAX_BUFFER_BYTES;
    }

    /** Returns the number of elements. */
    public long length() {
        return length;
    }

    /** Returns the memory as a buffer, which is empty unless the memory {@link #fitsBuffer}. */
    final ByteBuffer bytes() {
        return (fitsBuffer ? memory : memory.asSlice(0, 0)).asByteBuffer().order(ByteOrder.nativeOrder());
    }

    /** Returns the index of an element of a buffer, once it is checked. */
    final int checked(int index) {
        allocation.checkLive();
        return Objects.checkIndex(index, intLength);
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

    final int reading(int index) {
        reading((long) index);
        return index;
    }

    @Override
    public String toString() {
        return "local view of " + array;
    }
}
