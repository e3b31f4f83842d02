package io.jshmem.runtime.udp;

import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import java.lang.foreign.MemorySegment;

/**
 * One side of a get: evenly spaced blocks in a primitive array or a segment, and how much of them has crossed the wire. A
 * contiguous range is one block. A message carries whole blocks, or a piece of one.
 */
final class Blocks {
    private Object memory = MemorySegment.NULL;
    private long offset;
    private long stride;
    private long block;
    private long blocksLeft;
    private long withinBlock;

    void start(Object memory, long offset, long stride, long block, long blocks) {
        this.memory = memory;
        this.offset = offset;
        this.stride = stride;
        this.block = block;
        this.blocksLeft = blocks;
        this.withinBlock = 0;
    }

    boolean isDone() {
        return blocksLeft == 0;
    }

    /** Returns the size of the next message's data. {@code limit} is a multiple of every element size. */
    int nextBytes(int limit) {
        return (int)
                (block > limit || blocksLeft == 1
                        ? Math.min(limit, block - withinBlock)
                        : Math.min(blocksLeft, limit / block) * block);
    }

    /** Tells whether data of this size can come next. */
    boolean accepts(int bytes) {
        if (blocksLeft == 0 || bytes == 0) {
            return false;
        }
        return bytes <= block - withinBlock
                ? bytes == block - withinBlock || bytes % Long.BYTES == 0
                : withinBlock == 0 && bytes % block == 0 && bytes / block <= blocksLeft;
    }

    void pack(Message message, int bytes) {
        if (bytes <= block) {
            Memory.write(message.data(), message.dataOffset(), memory, offset + withinBlock, bytes);
        } else {
            StridedCopy.write(
                    message.data(), message.dataOffset(), block, memory, offset, stride, block, bytes / block);
        }
        advance(bytes);
    }

    void unpack(Message message, int bytes) {
        if (bytes <= block) {
            Memory.read(message.data(), message.dataOffset(), memory, offset + withinBlock, bytes);
        } else {
            StridedCopy.read(message.data(), message.dataOffset(), block, memory, offset, stride, block, bytes / block);
        }
        advance(bytes);
    }

    private void advance(int bytes) {
        withinBlock += bytes;
        if (withinBlock >= block) {
            long whole = bytes <= block ? 1 : bytes / block;
            withinBlock = 0;
            offset += whole * stride;
            blocksLeft -= whole;
            if (blocksLeft == 0) {
                memory = MemorySegment.NULL;
            }
        }
    }
}
