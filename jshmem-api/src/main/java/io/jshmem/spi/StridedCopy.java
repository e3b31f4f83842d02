package io.jshmem.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Copies evenly spaced blocks. Blocks of one element have a loop for each type, since a call per block is slower. */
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
        if (local instanceof long[] array) {
            write(heap, offset, stride, array, at, step, count);
        } else if (local instanceof double[] array) {
            write(heap, offset, stride, array, at, step, count);
        } else if (local instanceof int[] array) {
            write(heap, offset, stride, array, at, step, count);
        } else if (local instanceof float[] array) {
            write(heap, offset, stride, array, at, step, count);
        } else if (local instanceof short[] array) {
            write(heap, offset, stride, array, at, step, count);
        } else {
            write(heap, offset, stride, (byte[]) local, at, step, count);
        }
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
        if (local instanceof long[] array) {
            read(heap, offset, stride, array, at, step, count);
        } else if (local instanceof double[] array) {
            read(heap, offset, stride, array, at, step, count);
        } else if (local instanceof int[] array) {
            read(heap, offset, stride, array, at, step, count);
        } else if (local instanceof float[] array) {
            read(heap, offset, stride, array, at, step, count);
        } else if (local instanceof short[] array) {
            read(heap, offset, stride, array, at, step, count);
        } else {
            read(heap, offset, stride, (byte[]) local, at, step, count);
        }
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
        } else if (block == Long.BYTES && blocks >= MIN_LOOP_BLOCKS) {
            for (long left = blocks; left > 0; left--, fromOffset += fromStride, toOffset += toStride) {
                to.set(JAVA_LONG_UNALIGNED, toOffset, from.get(JAVA_LONG_UNALIGNED, fromOffset));
            }
        } else if (block == Integer.BYTES && blocks >= MIN_LOOP_BLOCKS) {
            for (long left = blocks; left > 0; left--, fromOffset += fromStride, toOffset += toStride) {
                to.set(JAVA_INT_UNALIGNED, toOffset, from.get(JAVA_INT_UNALIGNED, fromOffset));
            }
        } else {
            for (long left = blocks; left > 0; left--, fromOffset += fromStride, toOffset += toStride) {
                Memory.copy(from, fromOffset, to, toOffset, block);
            }
        }
    }

    private static void write(MemorySegment heap, long offset, long stride, long[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            heap.set(JAVA_LONG_UNALIGNED, offset, local[at]);
        }
    }

    private static void write(
            MemorySegment heap, long offset, long stride, double[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            heap.set(JAVA_DOUBLE_UNALIGNED, offset, local[at]);
        }
    }

    private static void write(MemorySegment heap, long offset, long stride, int[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            heap.set(JAVA_INT_UNALIGNED, offset, local[at]);
        }
    }

    private static void write(
            MemorySegment heap, long offset, long stride, float[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            heap.set(JAVA_FLOAT_UNALIGNED, offset, local[at]);
        }
    }

    private static void write(
            MemorySegment heap, long offset, long stride, short[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            heap.set(JAVA_SHORT_UNALIGNED, offset, local[at]);
        }
    }

    private static void write(MemorySegment heap, long offset, long stride, byte[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            heap.set(JAVA_BYTE, offset, local[at]);
        }
    }

    private static void read(MemorySegment heap, long offset, long stride, long[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            local[at] = heap.get(JAVA_LONG_UNALIGNED, offset);
        }
    }

    private static void read(
            MemorySegment heap, long offset, long stride, double[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            local[at] = heap.get(JAVA_DOUBLE_UNALIGNED, offset);
        }
    }

    private static void read(MemorySegment heap, long offset, long stride, int[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            local[at] = heap.get(JAVA_INT_UNALIGNED, offset);
        }
    }

    private static void read(MemorySegment heap, long offset, long stride, float[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            local[at] = heap.get(JAVA_FLOAT_UNALIGNED, offset);
        }
    }

    private static void read(MemorySegment heap, long offset, long stride, short[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            local[at] = heap.get(JAVA_SHORT_UNALIGNED, offset);
        }
    }

    private static void read(MemorySegment heap, long offset, long stride, byte[] local, int at, int step, int count) {
        for (int left = count; left > 0; left--, offset += stride, at += step) {
            local[at] = heap.get(JAVA_BYTE, offset);
        }
    }
}
