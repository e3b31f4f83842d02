package io.jshmem.runtime.network.protocol;

import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import java.lang.foreign.MemorySegment;

/**
 * One end of a transfer: evenly spaced blocks in a primitive array or a segment, and how much of them has crossed the
 * wire. A contiguous range is one block.
 */
final class StridedCursor {
    private Object memory = MemorySegment.NULL;
    private long offset;
    private long stride;
    private long block;
    private long withinBlock;
    private long left;

    void start(Object memory, long offset, long stride, long block, long blocks) {
        this.memory = memory;
        this.offset = offset;
        this.stride = stride;
        this.block = block;
        this.withinBlock = 0;
        this.left = block * blocks;
    }

    /** Returns the number of bytes that remain to be transferred. */
    long left() {
        return left;
    }

    /** Tells whether all that is left is one range of this segment, from {@link #position}. */
    @SuppressWarnings("ReferenceEquality") // Another view of the same memory is merely copied.
    boolean isRangeOf(MemorySegment segment) {
        return memory == segment && left == block - withinBlock;
    }

    long position() {
        return offset + withinBlock;
    }

    /** Copies the next bytes into a buffer, as many as fit without splitting an element, and returns their number. */
    int pack(MemorySegment buffer, int at, int room) {
        return copy(buffer, at, room, true);
    }

    /** Copies the next bytes from a buffer, as many as are there in whole elements, and returns their number. */
    int unpack(MemorySegment buffer, int at, int available) {
        return copy(buffer, at, available, false);
    }

    /** Advances past transferred bytes: whole blocks, or a part of one. */
    void advance(long bytes) {
        left -= bytes;
        withinBlock += bytes;
        if (left == 0) {
            memory = MemorySegment.NULL;
        } else if (withinBlock >= block) {
            offset += withinBlock / block * stride;
            withinBlock = 0;
        }
    }

    private int copy(MemorySegment buffer, int start, int max, boolean pack) {
        int done = 0;
        while (left > 0) {
            int room = (int) Math.min(left, max - done);
            int at = start + done;
            int bytes;
            if (withinBlock == 0 && room / 2 >= block) {
                long blocks = room / block;
                bytes = (int) (blocks * block);
                if (pack) {
                    StridedCopy.write(buffer, at, block, memory, offset, stride, block, blocks);
                } else {
                    StridedCopy.read(buffer, at, block, memory, offset, stride, block, blocks);
                }
            } else {
                bytes = block - withinBlock <= room ? (int) (block - withinBlock) : room & -Long.BYTES;
                if (bytes == 0) {
                    break;
                } else if (pack) {
                    Memory.write(buffer, at, memory, position(), bytes);
                } else {
                    Memory.read(buffer, at, memory, position(), bytes);
                }
            }
            advance(bytes);
            done += bytes;
        }
        return done;
    }
}
