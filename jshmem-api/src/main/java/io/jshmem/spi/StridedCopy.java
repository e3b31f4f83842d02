package io.jshmem.spi;

import java.lang.foreign.MemorySegment;

/** Copies evenly spaced blocks. Blocks of one element take the loops of {@link ElementCopy}, since a call per block is slower. */
public final class StridedCopy {
    private static final int CACHE_LINE = 64;

    /** A transposition goes in tiles of this many blocks each way, so that it fetches each cache line once. */
    private static final int TILE = 64;

    /** Fewer blocks stay out of those loops. If C2 first sees them run once or twice, they are four times slower for good. */
    private static final int MIN_LOOP_BLOCKS = 4;

    private StridedCopy() {}

    /** Copies a whole shape from {@code local} into {@code heap}, or else the other way. */
    public static void copy(
            MemorySegment heap, long offset, Object local, long localOffset, StridedShape shape, boolean writing) {
        long planes = shape.repetitions(2);
        long blocks = shape.count(1);
        boolean tiled = shape.rank() > 2 && Math.min(shape.stride(2), shape.localStride(2)) < CACHE_LINE;
        long blocksPerTile = tiled ? TILE : blocks;
        long stride = shape.stride(1);
        long localStride = shape.localStride(1);
        for (long firstPlane = 0; firstPlane < planes; firstPlane += TILE) {
            for (long firstBlock = 0; firstBlock < blocks; firstBlock += blocksPerTile) {
                long count = Math.min(blocksPerTile, blocks - firstBlock);
                for (long plane = firstPlane; plane < Math.min(planes, firstPlane + TILE); plane++) {
                    long at = offset + shape.offsetOf(2, plane) + firstBlock * stride;
                    long localAt = localOffset + shape.localOffsetOf(2, plane) + firstBlock * localStride;
                    if (writing) {
                        write(heap, at, stride, local, localAt, localStride, shape.blockBytes(), count);
                    } else {
                        read(heap, at, stride, local, localAt, localStride, shape.blockBytes(), count);
                    }
                }
            }
        }
    }

    /** Copies from {@code local}, a primitive array or a segment, into {@code heap}. All sizes are in bytes. */
    public static void write(
            MemorySegment heap,
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks) {
        if (block == 0) {
            return;
        }
        if (local instanceof MemorySegment segment) {
            copy(segment, localOffset, localStride, heap, offset, stride, block, blocks);
            return;
        }
        int shift = Memory.shiftOf(local);
        if (block != 1 << shift || blocks < MIN_LOOP_BLOCKS) {
            for (long i = 0; i < blocks; i++) {
                Memory.write(heap, offset + i * stride, local, localOffset + i * localStride, block);
            }
            return;
        }
        int at = (int) (localOffset >> shift);
        int step = (int) (localStride >> shift);
        int count = (int) blocks;
        ElementCopy.between(heap, heap).writeArray(heap, offset, stride, local, at, step, count);
    }

    /** Copies from {@code heap} into {@code local}. */
    public static void read(
            MemorySegment heap,
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks) {
        if (block == 0) {
            return;
        }
        if (local instanceof MemorySegment segment) {
            copy(heap, offset, stride, segment, localOffset, localStride, block, blocks);
            return;
        }
        int shift = Memory.shiftOf(local);
        if (block != 1 << shift || blocks < MIN_LOOP_BLOCKS) {
            for (long i = 0; i < blocks; i++) {
                Memory.read(heap, offset + i * stride, local, localOffset + i * localStride, block);
            }
            return;
        }
        int at = (int) (localOffset >> shift);
        int step = (int) (localStride >> shift);
        int count = (int) blocks;
        ElementCopy.between(heap, heap).readArray(heap, offset, stride, local, at, step, count);
    }

    private static void copy(
            MemorySegment from,
            long fromOffset,
            long fromStride,
            MemorySegment to,
            long toOffset,
            long toStride,
            long block,
            long blocks) {
        if (fromStride == block && toStride == block) {
            Memory.copy(from, fromOffset, to, toOffset, block * blocks);
        } else if ((block == Long.BYTES || block == Integer.BYTES) && blocks >= MIN_LOOP_BLOCKS) {
            ElementCopy.between(from, to).copy(from, fromOffset, fromStride, to, toOffset, toStride, block, blocks);
        } else {
            for (long left = blocks; left > 0; left--, fromOffset += fromStride, toOffset += toStride) {
                Memory.copy(from, fromOffset, to, toOffset, block);
            }
        }
    }
}
