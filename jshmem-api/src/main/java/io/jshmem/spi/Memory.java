package io.jshmem.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** Loads, stores and copies on memory that is mapped here. Offsets and sizes are in bytes. */
public final class Memory {
    static final VarHandle LONGS = ValueLayout.JAVA_LONG.varHandle();
    static final VarHandle INTS = ValueLayout.JAVA_INT.varHandle();
    private static final VarHandle SHORTS = ValueLayout.JAVA_SHORT.varHandle();
    private static final VarHandle BYTES = JAVA_BYTE.varHandle();

    private static final long FILL_STEP = 16 << 10;

    private Memory() {}

    /** Loads with acquire order, which also keeps the JIT from lifting the load out of a spin loop. */
    public static long load(MemorySegment heap, long offset, int width) {
        return switch (width) {
            case Long.BYTES -> (long) LONGS.getAcquire(heap, offset);
            case Integer.BYTES -> (int) INTS.getAcquire(heap, offset);
            case Short.BYTES -> (short) SHORTS.getAcquire(heap, offset);
            default -> (byte) BYTES.getAcquire(heap, offset);
        };
    }

    /** Stores with opaque order: whole, and never dropped or delayed by the JIT. */
    public static void store(MemorySegment heap, long offset, int width, long bits) {
        switch (width) {
            case Long.BYTES -> LONGS.setOpaque(heap, offset, bits);
            case Integer.BYTES -> INTS.setOpaque(heap, offset, (int) bits);
            case Short.BYTES -> SHORTS.setOpaque(heap, offset, (short) bits);
            default -> BYTES.setOpaque(heap, offset, (byte) bits);
        }
    }

    /** Stores a long behind all earlier stores. */
    public static void release(MemorySegment heap, long offset, long value) {
        LONGS.setRelease(heap, offset, value);
    }

    /** Updates a signal behind all earlier stores. The operation is a swap or an add. */
    public static void signal(MemorySegment heap, long offset, AtomicOp op, long value) {
        if (op == AtomicOp.SWAP) {
            release(heap, offset, value);
        } else {
            AtomicOp.ADD.apply(heap, offset, Long.BYTES, value, 0);
        }
    }

    /** Sets every element of a range, by doubling the part that is set. */
    public static void fill(MemorySegment heap, long offset, long bytes, int width, long bits) {
        if (bytes > 0) {
            store(heap, offset, width, bits);
        }
        for (long done = width, step; done < bytes; done += step) {
            step = Math.min(Math.min(done, FILL_STEP), bytes - done);
            copy(heap, offset, heap, offset + done, step);
        }
        VarHandle.releaseFence();
    }

    /** The JDK has its copy inlined into every caller, with several loops. Calling this one compiles them only once. */
    public static void copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(from, fromOffset, to, toOffset, bytes);
    }

    /** Copies from {@code local}, a primitive array or a segment, into {@code heap}. */
    public static void write(MemorySegment heap, long offset, Object local, long localOffset, long bytes) {
        // One word is the commonest transfer, and a general copy spends several times as long on choosing a loop.
        if (bytes != Long.BYTES) {
            writeAny(heap, offset, local, localOffset, bytes);
        } else if (local instanceof MemorySegment segment) {
            heap.set(JAVA_LONG_UNALIGNED, offset, segment.get(JAVA_LONG_UNALIGNED, localOffset));
        } else if (local instanceof long[] array) {
            heap.set(JAVA_LONG_UNALIGNED, offset, array[(int) (localOffset >> 3)]);
        } else if (local instanceof double[] array) {
            heap.set(JAVA_DOUBLE_UNALIGNED, offset, array[(int) (localOffset >> 3)]);
        } else {
            writeAny(heap, offset, local, localOffset, bytes);
        }
    }

    private static void writeAny(MemorySegment heap, long offset, Object local, long localOffset, long bytes) {
        if (local instanceof MemorySegment segment) {
            copy(segment, localOffset, heap, offset, bytes);
        } else if (local instanceof long[] array) {
            MemorySegment.copy(array, (int) (localOffset >> 3), heap, JAVA_LONG_UNALIGNED, offset, (int) (bytes >> 3));
        } else if (local instanceof double[] array) {
            MemorySegment.copy(
                    array, (int) (localOffset >> 3), heap, JAVA_DOUBLE_UNALIGNED, offset, (int) (bytes >> 3));
        } else if (local instanceof int[] array) {
            MemorySegment.copy(array, (int) (localOffset >> 2), heap, JAVA_INT_UNALIGNED, offset, (int) (bytes >> 2));
        } else if (local instanceof float[] array) {
            MemorySegment.copy(array, (int) (localOffset >> 2), heap, JAVA_FLOAT_UNALIGNED, offset, (int) (bytes >> 2));
        } else if (local instanceof short[] array) {
            MemorySegment.copy(array, (int) (localOffset >> 1), heap, JAVA_SHORT_UNALIGNED, offset, (int) (bytes >> 1));
        } else {
            MemorySegment.copy(local, (int) localOffset, heap, JAVA_BYTE, offset, (int) bytes);
        }
    }

    /** Copies from {@code heap} into {@code local}. */
    public static void read(MemorySegment heap, long offset, Object local, long localOffset, long bytes) {
        if (bytes != Long.BYTES) {
            readAny(heap, offset, local, localOffset, bytes);
        } else if (local instanceof MemorySegment segment) {
            segment.set(JAVA_LONG_UNALIGNED, localOffset, heap.get(JAVA_LONG_UNALIGNED, offset));
        } else if (local instanceof long[] array) {
            array[(int) (localOffset >> 3)] = heap.get(JAVA_LONG_UNALIGNED, offset);
        } else if (local instanceof double[] array) {
            array[(int) (localOffset >> 3)] = heap.get(JAVA_DOUBLE_UNALIGNED, offset);
        } else {
            readAny(heap, offset, local, localOffset, bytes);
        }
    }

    private static void readAny(MemorySegment heap, long offset, Object local, long localOffset, long bytes) {
        if (local instanceof MemorySegment segment) {
            copy(heap, offset, segment, localOffset, bytes);
        } else if (local instanceof long[] array) {
            MemorySegment.copy(heap, JAVA_LONG_UNALIGNED, offset, array, (int) (localOffset >> 3), (int) (bytes >> 3));
        } else if (local instanceof double[] array) {
            MemorySegment.copy(
                    heap, JAVA_DOUBLE_UNALIGNED, offset, array, (int) (localOffset >> 3), (int) (bytes >> 3));
        } else if (local instanceof int[] array) {
            MemorySegment.copy(heap, JAVA_INT_UNALIGNED, offset, array, (int) (localOffset >> 2), (int) (bytes >> 2));
        } else if (local instanceof float[] array) {
            MemorySegment.copy(heap, JAVA_FLOAT_UNALIGNED, offset, array, (int) (localOffset >> 2), (int) (bytes >> 2));
        } else if (local instanceof short[] array) {
            MemorySegment.copy(heap, JAVA_SHORT_UNALIGNED, offset, array, (int) (localOffset >> 1), (int) (bytes >> 1));
        } else {
            MemorySegment.copy(heap, JAVA_BYTE, offset, local, (int) localOffset, (int) bytes);
        }
    }

    /** Returns the bits of an element of a primitive array, sign-extended. */
    public static long element(Object array, int index) {
        if (array instanceof long[] longs) {
            return longs[index];
        } else if (array instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[index]);
        } else if (array instanceof int[] ints) {
            return ints[index];
        } else if (array instanceof float[] floats) {
            return Float.floatToRawIntBits(floats[index]);
        }
        return array instanceof short[] shorts ? shorts[index] : ((byte[]) array)[index];
    }

    /** Stores bits in an element of a primitive array. */
    public static void setElement(Object array, int index, long bits) {
        if (array instanceof long[] longs) {
            longs[index] = bits;
        } else if (array instanceof int[] ints) {
            ints[index] = (int) bits;
        } else if (array instanceof double[] doubles) {
            doubles[index] = Double.longBitsToDouble(bits);
        } else if (array instanceof float[] floats) {
            floats[index] = Float.intBitsToFloat((int) bits);
        } else if (array instanceof short[] shorts) {
            shorts[index] = (short) bits;
        } else {
            ((byte[]) array)[index] = (byte) bits;
        }
    }

    /** Returns a segment as it is, and a primitive array as a segment. */
    public static MemorySegment segmentOf(Object memory) {
        return switch (memory) {
            case MemorySegment segment -> segment;
            case double[] doubles -> MemorySegment.ofArray(doubles);
            case long[] longs -> MemorySegment.ofArray(longs);
            case int[] ints -> MemorySegment.ofArray(ints);
            case float[] floats -> MemorySegment.ofArray(floats);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            default -> MemorySegment.ofArray((byte[]) memory);
        };
    }

    /** Returns log2 of the size of a primitive array's elements. */
    public static int shiftOf(Object array) {
        if (array instanceof long[] || array instanceof double[]) {
            return 3;
        }
        if (array instanceof int[] || array instanceof float[]) {
            return 2;
        }
        return array instanceof short[] ? 1 : 0;
    }
}
