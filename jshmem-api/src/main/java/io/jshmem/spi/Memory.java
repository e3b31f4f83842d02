package io.jshmem.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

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

    /**
     * With AVX-512, HotSpot copies more than 2.5 MiB with stores that bypass the caches. That is up to twice as slow for data that fits
     * the last-level cache, so copies up to {@link #MAX_SPLIT_BYTES} are split into pieces of this size.
     */
    private static final long PIECE_BYTES = 2 << 20;

    private static final long MAX_SPLIT_BYTES = 8 << 20;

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

    /**
     * Copies between ranges that may overlap. The JDK has its copy inlined into every caller, with several loops. Calling this one
     * compiles them only once.
     */
    public static void copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        if (!isSplit(bytes)) {
            MemorySegment.copy(from, fromOffset, to, toOffset, bytes);
        } else if (to.address() + toOffset < from.address() + fromOffset) {
            copy(from, fromOffset, to, toOffset, PIECE_BYTES);
            copy(from, fromOffset + PIECE_BYTES, to, toOffset + PIECE_BYTES, bytes - PIECE_BYTES);
        } else {
            copy(from, fromOffset + PIECE_BYTES, to, toOffset + PIECE_BYTES, bytes - PIECE_BYTES);
            copy(from, fromOffset, to, toOffset, PIECE_BYTES);
        }
    }

    private static boolean isSplit(long bytes) {
        return bytes > PIECE_BYTES && bytes <= MAX_SPLIT_BYTES;
    }

    /** Copies from {@code local}, a primitive array or a segment, into {@code heap}. */
    public static void write(MemorySegment heap, long offset, Object local, long localOffset, long bytes) {
        if (isWord(local, bytes)) {
            writeWord(heap, offset, local, localOffset);
        } else if (local instanceof MemorySegment segment) {
            copy(segment, localOffset, heap, offset, bytes);
        } else if (isSplit(bytes)) {
            write(heap, offset, local, localOffset, PIECE_BYTES);
            write(heap, offset + PIECE_BYTES, local, localOffset + PIECE_BYTES, bytes - PIECE_BYTES);
        } else {
            ArrayCopy.of(local).write(heap, offset, local, localOffset, bytes);
        }
    }

    private static void writeWord(MemorySegment heap, long offset, Object local, long localOffset) {
        long word = local instanceof MemorySegment segment
                ? segment.get(JAVA_LONG_UNALIGNED, localOffset)
                : element(local, (int) (localOffset >> 3));
        heap.set(JAVA_LONG_UNALIGNED, offset, word);
    }

    /** Copies from {@code heap} into {@code local}. */
    public static void read(MemorySegment heap, long offset, Object local, long localOffset, long bytes) {
        if (isWord(local, bytes)) {
            readWord(heap, offset, local, localOffset);
        } else if (local instanceof MemorySegment segment) {
            copy(heap, offset, segment, localOffset, bytes);
        } else if (isSplit(bytes)) {
            read(heap, offset, local, localOffset, PIECE_BYTES);
            read(heap, offset + PIECE_BYTES, local, localOffset + PIECE_BYTES, bytes - PIECE_BYTES);
        } else {
            ArrayCopy.of(local).read(heap, offset, local, localOffset, bytes);
        }
    }

    private static void readWord(MemorySegment heap, long offset, Object local, long localOffset) {
        long word = heap.get(JAVA_LONG_UNALIGNED, offset);
        if (local instanceof MemorySegment segment) {
            segment.set(JAVA_LONG_UNALIGNED, localOffset, word);
        } else {
            setElement(local, (int) (localOffset >> 3), word);
        }
    }

    /** One word is the commonest transfer, and a general copy spends several times as long on choosing a loop. */
    private static boolean isWord(Object local, long bytes) {
        return bytes == Long.BYTES
                && (local instanceof long[] || local instanceof double[] || local instanceof MemorySegment);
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
