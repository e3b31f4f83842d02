package io.jshmem.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The loops of {@link ElementCopy}, one for each type. This class is copied at run time, so it must have no state and no nested class. */
final class ElementLoops extends ElementCopy {
    @Override
    void copy(
            MemorySegment from,
            long fromOffset,
            long fromStride,
            MemorySegment to,
            long toOffset,
            long toStride,
            long width,
            long count) {
        if (width == Long.BYTES) {
            for (long left = count; left > 0; left--, fromOffset += fromStride, toOffset += toStride) {
                to.set(JAVA_LONG_UNALIGNED, toOffset, from.get(JAVA_LONG_UNALIGNED, fromOffset));
            }
        } else {
            for (long left = count; left > 0; left--, fromOffset += fromStride, toOffset += toStride) {
                to.set(JAVA_INT_UNALIGNED, toOffset, from.get(JAVA_INT_UNALIGNED, fromOffset));
            }
        }
    }

    @Override
    void writeArray(MemorySegment heap, long offset, long stride, Object local, int at, int step, int count) {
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

    @Override
    void readArray(MemorySegment heap, long offset, long stride, Object local, int at, int step, int count) {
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
