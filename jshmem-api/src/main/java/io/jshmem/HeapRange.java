package io.jshmem;

import io.jshmem.spi.Memory;
import io.jshmem.spi.ReadObserver;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a symmetric array lies in this PE's heap. It turns indices into heap offsets, and checks them and the array's life. */
abstract sealed class HeapRange permits LocalCopy {
    private static final int MAX_JAVA_LENGTH = Integer.MAX_VALUE - 8;

    final ElementType type;
    final Allocation block;
    final long offset;
    final long length;
    final int shift;
    final MemorySegment heap;
    final @Nullable ReadObserver watch;

    /** The heap if its elements are words and no read is watched. One comparison replaces three in a call of 3 ns. */
    private final @Nullable MemorySegment wordHeap;

    HeapRange(ElementType type, Allocation block, long offset, long length) {
        this.type = type;
        this.block = block;
        this.offset = offset;
        this.length = length;
        this.shift = type.shift();
        this.heap = block.shmem.segment;
        this.watch = block.shmem.watch;
        this.wordHeap = shift == 3 && watch == null ? heap : null;
    }

    /** Returns an element's heap offset. The width is an argument so that it is a constant in compiled code. */
    final long at(long index, int width) {
        block.checkLive();
        return offset + Objects.checkIndex(index, length) * width;
    }

    /** Returns the bits of an element of this PE's copy. */
    final long read(long index, int width) {
        long at = at(index, width);
        long bits = Memory.load(heap, at, width);
        if (watch != null) {
            watch.onRead(heap, at, width);
        }
        return bits;
    }

    /** Returns the heap offset of an array that a collective is about to read whole. */
    final long asSource() {
        if (watch != null) {
            watch.onRead(heap, offset, bytes(length));
        }
        return offset;
    }

    /** Returns this array's heap offset, if it is live and belongs to the given PE. */
    final long offsetIn(Shmem shmem) {
        block.checkLive();
        if (block.shmem != shmem) {
            throw new IllegalArgumentException(
                    this + " belongs to another PE or job; each PE uses the objects that it made");
        }
        return offset;
    }

    final int javaLength() {
        if (length > MAX_JAVA_LENGTH) {
            throw new IllegalArgumentException(this + " is too long for a Java array; take a slice");
        }
        return (int) length;
    }

    final void fillBits(long bits) {
        Memory.fill(heap, range(0, length), bytes(length), 1 << shift, bits);
    }

    /** Tells whether a transfer can take the scalar path, which has half the checks. */
    final boolean isOneWord(HeapRange local, long count) {
        return count == 1 && local.heap == wordHeap;
    }

    final long bytes(long count) {
        return count << shift;
    }

    final long range(long index, long count) {
        block.checkLive();
        return offset + bytes(Objects.checkFromIndexSize(index, count, length));
    }

    final long start(HeapRange local, long localOffset, long count) {
        return local.offsetIn(block.shmem) + bytes(Objects.checkFromIndexSize(localOffset, count, local.length));
    }

    final long start(MemorySegment local, long localOffset, long count) {
        return bytes(Objects.checkFromIndexSize(localOffset, count, local.byteSize() >> shift));
    }
}
