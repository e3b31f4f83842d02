package io.jshmem.runtime.network.protocol;

import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One end of a transfer: blocks in a primitive array or a segment, evenly spaced in any number of dimensions, and how much
 * of them has crossed the wire. A contiguous range is one block.
 */
class StridedCursor {
    /** The dimensions that repeat the block, innermost first. */
    private final long[] counts = new long[MessageHeader.MAX_DIMENSIONS];

    private final long[] strides = new long[MessageHeader.MAX_DIMENSIONS];
    private final long[] indices = new long[MessageHeader.MAX_DIMENSIONS];
    /** A block is split only at a multiple of this many bytes. */
    private final int granule;

    private int dimensions;
    private Object memory = MemorySegment.NULL;
    private long offset;
    private long block;
    private long withinBlock;
    private long left;

    /** Creates a cursor that splits no element, whatever its type. */
    StridedCursor() {
        this(Long.BYTES);
    }

    StridedCursor(int granule) {
        this.granule = granule;
    }

    /** Starts on one block. */
    final void start(Object memory, long offset, long block) {
        this.memory = memory;
        this.offset = offset;
        this.block = block;
        this.dimensions = 0;
        this.withinBlock = 0;
        this.left = block;
    }

    /** Starts on the local side of a shape, or on one block without a shape. */
    final void start(Object memory, long offset, long block, @Nullable StridedShape shape) {
        start(memory, offset, block);
        for (int dimension = 1; shape != null && dimension < shape.rank(); dimension++) {
            repeat(shape.count(dimension), shape.localStride(dimension));
        }
    }

    /** Adds an outermost dimension, before any byte has moved. This side may be contiguous although the other is not. */
    final void repeat(long count, long stride) {
        left *= count;
        if (dimensions == 0 && stride == block) {
            block *= count;
        } else {
            counts[dimensions] = count;
            strides[dimensions] = stride;
            indices[dimensions++] = 0;
        }
    }

    /** Takes the place of a cursor that has not moved yet, which is then empty. */
    final void takeOver(StridedCursor other) {
        start(other.memory, other.offset, other.block);
        for (int dimension = 0; dimension < other.dimensions; dimension++) {
            repeat(other.counts[dimension], other.strides[dimension]);
        }
        other.advance(other.left);
    }

    /** Returns the number of bytes that remain to be transferred. */
    final long left() {
        return left;
    }

    /** Tells whether all that is left is one range of this segment, from {@link #position}, which is simply copied. */
    @SuppressWarnings("ReferenceEquality") // Another view of the same memory is merely copied.
    boolean isRangeOf(MemorySegment segment) {
        return memory == segment && left == block - withinBlock;
    }

    final long position() {
        return offset + withinBlock;
    }

    /** Copies the next bytes into a buffer, as many as fit without splitting an element, and returns their number. */
    final int pack(MemorySegment buffer, int at, int room) {
        return copy(buffer, at, room, true);
    }

    /** Copies the next bytes from a buffer, as many as are there in whole elements, and returns their number. */
    final int unpack(MemorySegment buffer, int at, int available) {
        return copy(buffer, at, available, false);
    }

    /** Advances past transferred bytes: all that are left, whole blocks of the innermost dimension, or a part of one block. */
    final void advance(long bytes) {
        left -= bytes;
        withinBlock += bytes;
        if (left == 0) {
            memory = MemorySegment.NULL;
        } else if (withinBlock >= block) {
            step(withinBlock / block);
            withinBlock = 0;
        }
    }

    /** Spreads packed bytes from a buffer over evenly spaced blocks. */
    void store(MemorySegment buffer, int at, Object dest, long start, long stride, long bytes, long blocks) {
        if (blocks == 1) {
            Memory.read(buffer, at, dest, start, bytes);
        } else {
            StridedCopy.read(buffer, at, bytes, dest, start, stride, bytes, blocks);
        }
    }

    private void step(long blocks) {
        indices[0] += blocks;
        offset += blocks * strides[0];
        for (int dimension = 0; indices[dimension] == counts[dimension]; dimension++) {
            indices[dimension] = 0;
            indices[dimension + 1]++;
            offset += strides[dimension + 1] - counts[dimension] * strides[dimension];
        }
    }

    private int copy(MemorySegment buffer, int start, int max, boolean pack) {
        int done = 0;
        while (left > 0) {
            int room = (int) Math.min(left, max - done);
            long blocks = withinBlock == 0 && room / 2 >= block ? Math.min(room / block, counts[0] - indices[0]) : 1;
            long bytes = block - withinBlock <= room ? block - withinBlock : room & -granule;
            if (bytes == 0) {
                break;
            } else if (!pack) {
                store(buffer, start + done, memory, position(), strides[0], bytes, blocks);
            } else if (blocks == 1) {
                Memory.write(buffer, start + done, memory, position(), bytes);
            } else {
                StridedCopy.write(buffer, start + done, bytes, memory, offset, strides[0], bytes, blocks);
            }
            advance(bytes * blocks);
            done += (int) (bytes * blocks);
        }
        return done;
    }
}
