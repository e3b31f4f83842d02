package io.jshmem.runtime.core;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;

/** The loops that combine a contiguous range into a heap, with plain accesses. Sums have a loop for each type.
 * C2 vectorizes those of integers; in JDK 25 it does not vectorize floating-point accesses to a segment. */
final class AccumulateKernels {
    private AccumulateKernels() {}

    /** Combines {@code bytes} of {@code local}, a primitive array or a segment, into elements of {@code width} bytes. */
    static void combine(
            AtomicOp op, int width, MemorySegment heap, long offset, Object local, long localOffset, int bytes) {
        int shift = Integer.numberOfTrailingZeros(width);
        int count = bytes >> shift;
        int from = (int) (localOffset >> shift);
        if ((op != AtomicOp.FLOATING_ADD && op != AtomicOp.ADD) || width < Integer.BYTES) {
            combineEach(op, width, heap, offset, local, localOffset, count);
        } else if (local instanceof double[] values) {
            add(heap, offset, values, from, count);
        } else if (local instanceof float[] values) {
            add(heap, offset, values, from, count);
        } else if (local instanceof long[] values) {
            add(heap, offset, values, from, count);
        } else if (local instanceof int[] values) {
            add(heap, offset, values, from, count);
        } else if (op == AtomicOp.FLOATING_ADD && width == Double.BYTES) {
            addDoubles(heap, offset, (MemorySegment) local, localOffset, count);
        } else if (op == AtomicOp.FLOATING_ADD) {
            addFloats(heap, offset, (MemorySegment) local, localOffset, count);
        } else if (width == Long.BYTES) {
            addLongs(heap, offset, (MemorySegment) local, localOffset, count);
        } else {
            addInts(heap, offset, (MemorySegment) local, localOffset, count);
        }
    }

    private static void combineEach(
            AtomicOp op, int width, MemorySegment heap, long offset, Object local, long localOffset, int count) {
        int from = (int) (localOffset >> Integer.numberOfTrailingZeros(width));
        for (int i = 0; i < count; i++) {
            long at = (long) i * width;
            long value = local instanceof MemorySegment values
                    ? load(values, localOffset + at, width)
                    : Memory.element(local, from + i);
            store(heap, offset + at, width, op.combine(load(heap, offset + at, width), value, width));
        }
    }

    private static void store(MemorySegment heap, long offset, int width, long bits) {
        switch (width) {
            case Long.BYTES -> heap.set(JAVA_LONG_UNALIGNED, offset, bits);
            case Integer.BYTES -> heap.set(JAVA_INT_UNALIGNED, offset, (int) bits);
            case Short.BYTES -> heap.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
            default -> heap.set(JAVA_BYTE, offset, (byte) bits);
        }
    }

    /** Unlike {@link Memory#load}, this is plain, and takes a program's segment or a network buffer that is not aligned. */
    private static long load(MemorySegment values, long offset, int width) {
        return switch (width) {
            case Long.BYTES -> values.get(JAVA_LONG_UNALIGNED, offset);
            case Integer.BYTES -> values.get(JAVA_INT_UNALIGNED, offset);
            case Short.BYTES -> values.get(JAVA_SHORT_UNALIGNED, offset);
            default -> values.get(JAVA_BYTE, offset);
        };
    }

    private static void add(MemorySegment heap, long offset, double[] values, int from, int count) {
        for (int i = 0; i < count; i++) {
            long at = offset + (long) i * Double.BYTES;
            heap.set(JAVA_DOUBLE_UNALIGNED, at, heap.get(JAVA_DOUBLE_UNALIGNED, at) + values[from + i]);
        }
    }

    private static void add(MemorySegment heap, long offset, float[] values, int from, int count) {
        for (int i = 0; i < count; i++) {
            long at = offset + (long) i * Float.BYTES;
            heap.set(JAVA_FLOAT_UNALIGNED, at, heap.get(JAVA_FLOAT_UNALIGNED, at) + values[from + i]);
        }
    }

    private static void add(MemorySegment heap, long offset, long[] values, int from, int count) {
        for (int i = 0; i < count; i++) {
            long at = offset + (long) i * Long.BYTES;
            heap.set(JAVA_LONG_UNALIGNED, at, heap.get(JAVA_LONG_UNALIGNED, at) + values[from + i]);
        }
    }

    private static void add(MemorySegment heap, long offset, int[] values, int from, int count) {
        for (int i = 0; i < count; i++) {
            long at = offset + (long) i * Integer.BYTES;
            heap.set(JAVA_INT_UNALIGNED, at, heap.get(JAVA_INT_UNALIGNED, at) + values[from + i]);
        }
    }

    private static void addDoubles(MemorySegment heap, long offset, MemorySegment values, long from, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) i * Double.BYTES;
            double sum = heap.get(JAVA_DOUBLE_UNALIGNED, offset + at) + values.get(JAVA_DOUBLE_UNALIGNED, from + at);
            heap.set(JAVA_DOUBLE_UNALIGNED, offset + at, sum);
        }
    }

    private static void addFloats(MemorySegment heap, long offset, MemorySegment values, long from, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) i * Float.BYTES;
            float sum = heap.get(JAVA_FLOAT_UNALIGNED, offset + at) + values.get(JAVA_FLOAT_UNALIGNED, from + at);
            heap.set(JAVA_FLOAT_UNALIGNED, offset + at, sum);
        }
    }

    private static void addLongs(MemorySegment heap, long offset, MemorySegment values, long from, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) i * Long.BYTES;
            long sum = heap.get(JAVA_LONG_UNALIGNED, offset + at) + values.get(JAVA_LONG_UNALIGNED, from + at);
            heap.set(JAVA_LONG_UNALIGNED, offset + at, sum);
        }
    }

    private static void addInts(MemorySegment heap, long offset, MemorySegment values, long from, int count) {
        for (int i = 0; i < count; i++) {
            long at = (long) i * Integer.BYTES;
            int sum = heap.get(JAVA_INT_UNALIGNED, offset + at) + values.get(JAVA_INT_UNALIGNED, from + at);
            heap.set(JAVA_INT_UNALIGNED, offset + at, sum);
        }
    }
}
