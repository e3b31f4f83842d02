package io.jshmem.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricHeap;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.SymmetricShortArray;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * An element type, so that a case is written once for all six. Elements are handled as their bits, sign-extended.
 *
 * @param <A> the symmetric array
 * @param <J> the Java array
 */
record ArrayKind<A extends SymmetricArray<A, J>, J>(
        String name,
        int width,
        BiFunction<SymmetricHeap, Long, A> allocator,
        IntFunction<J> newArray,
        Function<J, MemorySegment> asSegment) {

    static final ArrayKind<SymmetricByteArray, byte[]> BYTE =
            new ArrayKind<>("byte", 1, SymmetricHeap::allocateBytes, byte[]::new, MemorySegment::ofArray);
    static final ArrayKind<SymmetricShortArray, short[]> SHORT =
            new ArrayKind<>("short", 2, SymmetricHeap::allocateShorts, short[]::new, MemorySegment::ofArray);
    static final ArrayKind<SymmetricIntArray, int[]> INT =
            new ArrayKind<>("int", 4, SymmetricHeap::allocateInts, int[]::new, MemorySegment::ofArray);
    static final ArrayKind<SymmetricLongArray, long[]> LONG =
            new ArrayKind<>("long", 8, SymmetricHeap::allocateLongs, long[]::new, MemorySegment::ofArray);
    static final ArrayKind<SymmetricFloatArray, float[]> FLOAT =
            new ArrayKind<>("float", 4, SymmetricHeap::allocateFloats, float[]::new, MemorySegment::ofArray);
    static final ArrayKind<SymmetricDoubleArray, double[]> DOUBLE =
            new ArrayKind<>("double", 8, SymmetricHeap::allocateDoubles, double[]::new, MemorySegment::ofArray);
    static final List<ArrayKind<?, ?>> ALL = List.of(BYTE, SHORT, INT, LONG, FLOAT, DOUBLE);

    A allocate(SymmetricHeap heap, long length) {
        return allocator.apply(heap, length);
    }

    /** Calls the scalar put of this type. */
    void put(A array, long index, long bits, int pe) {
        Overloads.call(array, "put", index, box(bits), pe);
    }

    /** Calls the scalar get of this type. */
    long get(A array, long index, int pe) {
        J element = newArray.apply(1);
        Array.set(element, 0, Overloads.call(array, "get", index, pe));
        return elements(element)[0];
    }

    /** Returns the element with these bits, in its wrapper class. */
    Object box(long bits) {
        return Array.get(arrayOf(bits), 0);
    }

    boolean isFloating() {
        return name.equals("float") || name.equals("double");
    }

    /** Drops the bits that the type has no room for. */
    long narrow(long bits) {
        int spare = Long.SIZE - Byte.SIZE * width;
        return bits << spare >> spare;
    }

    /** Returns the bits of a number, which must be whole for an integer type. */
    long bitsOf(double value) {
        if (!isFloating()) {
            return (long) value;
        }
        return width == Float.BYTES ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    /** Returns a number in the wrapper class of this type. */
    Object number(double value) {
        return box(bitsOf(value));
    }

    double valueOf(long bits) {
        return width == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    long[] read(MemorySegment memory) {
        long[] elements = new long[(int) (memory.byteSize() / width)];
        for (int i = 0; i < elements.length; i++) {
            long at = (long) i * width;
            elements[i] = switch (width) {
                case 1 -> memory.get(JAVA_BYTE, at);
                case 2 -> memory.get(JAVA_SHORT_UNALIGNED, at);
                case 4 -> memory.get(JAVA_INT_UNALIGNED, at);
                default -> memory.get(JAVA_LONG_UNALIGNED, at);
            };
        }
        return elements;
    }

    void write(MemorySegment memory, long... elements) {
        for (int i = 0; i < elements.length; i++) {
            long at = (long) i * width;
            switch (width) {
                case 1 -> memory.set(JAVA_BYTE, at, (byte) elements[i]);
                case 2 -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) elements[i]);
                case 4 -> memory.set(JAVA_INT_UNALIGNED, at, (int) elements[i]);
                default -> memory.set(JAVA_LONG_UNALIGNED, at, elements[i]);
            }
        }
    }

    long[] elements(J array) {
        return read(asSegment.apply(array));
    }

    J arrayOf(long... elements) {
        J array = newArray.apply(elements.length);
        write(asSegment.apply(array), elements);
        return array;
    }

    /** Copies elements between two models. */
    void copy(byte[] from, long fromIndex, byte[] to, long toIndex, long count) {
        System.arraycopy(from, (int) fromIndex * width, to, (int) toIndex * width, (int) count * width);
    }

    @Override
    public String toString() {
        return name;
    }
}
