package io.jshmem.array;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable range of indices in each of 1 to 7 dimensions. Its cells are in row-major order: the last index varies
 * fastest.
 */
public final class Box {
    static final int MAX_DIMENSIONS = 7;

    final long[] lo;
    final long[] hi;

    Box(long[] lo, long[] hi) {
        this.lo = lo;
        this.hi = hi;
    }

    /**
     * Returns the box from {@code lo} up to, but without, {@code hi}. It keeps copies of the arrays.
     *
     * @throws IllegalArgumentException if their lengths differ or are not 1 to 7, or if a {@code hi} is below its {@code lo}
     */
    public static Box of(long[] lo, long[] hi) {
        Box box = new Box(lo.clone(), hi.clone());
        if (lo.length != hi.length) {
            throw new IllegalArgumentException(
                    "lo has " + lo.length + " indices and hi " + hi.length + "; each needs one for each dimension");
        }
        if (lo.length < 1 || lo.length > MAX_DIMENSIONS) {
            throw new IllegalArgumentException(
                    "there are " + lo.length + " dimensions, but there must be 1 to " + MAX_DIMENSIONS);
        }
        for (int d = 0; d < lo.length; d++) {
            if (box.hi[d] < box.lo[d]) {
                throw new IllegalArgumentException(box + " ends before it starts in dimension " + d);
            }
        }
        return box;
    }

    /** Returns the number of dimensions. */
    public int dimensions() {
        return lo.length;
    }

    /** Returns the first index in dimension {@code d}. */
    public long lo(int d) {
        return lo[d];
    }

    /** Returns the index after the last in dimension {@code d}. */
    public long hi(int d) {
        return hi[d];
    }

    /** Returns the number of indices in dimension {@code d}. */
    public long length(int d) {
        return Math.subtractExact(hi[d], lo[d]);
    }

    /**
     * Returns the number of cells.
     *
     * @throws ArithmeticException if it does not fit in a {@code long}
     */
    public long size() {
        long size = isEmpty() ? 0 : 1;
        for (int d = 0; d < lo.length; d++) {
            size = Math.multiplyExact(size, length(d));
        }
        return size;
    }

    /** Tells whether this box has no cells. */
    public boolean isEmpty() {
        for (int d = 0; d < lo.length; d++) {
            if (lo[d] == hi[d]) {
                return true;
            }
        }
        return false;
    }

    /**
     * Tells whether the cell with these indices is in this box.
     *
     * @throws IllegalArgumentException unless there is one index for each dimension
     */
    public boolean contains(long... index) {
        checkDimensions(index.length);
        for (int d = 0; d < lo.length; d++) {
            if (index[d] < lo[d] || index[d] >= hi[d]) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns the cells that are in both boxes, which may be none.
     *
     * @throws IllegalArgumentException if the numbers of dimensions differ
     */
    public Box intersect(Box other) {
        checkDimensions(other.lo.length);
        Box both = new Box(new long[lo.length], new long[lo.length]);
        for (int d = 0; d < lo.length; d++) {
            both.lo[d] = Math.max(lo[d], other.lo[d]);
            both.hi[d] = Math.max(both.lo[d], Math.min(hi[d], other.hi[d]));
        }
        return both;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Box box && Arrays.equals(lo, box.lo) && Arrays.equals(hi, box.hi);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(lo) + Arrays.hashCode(hi);
    }

    /** Returns text such as {@code [0:4, 2:8]}. */
    @Override
    public String toString() {
        return IntStream.range(0, lo.length)
                .mapToObj(d -> lo[d] + ":" + hi[d])
                .collect(Collectors.joining(", ", "[", "]"));
    }

    /** Throws unless every cell of {@code part} is in this box. */
    void checkEncloses(Box part) {
        checkDimensions(part.lo.length);
        for (int d = 0; d < lo.length; d++) {
            if ((part.lo[d] < lo[d] || part.hi[d] > hi[d]) && !part.isEmpty()) {
                throw new IndexOutOfBoundsException("the box " + part + " reaches outside the array's " + this);
            }
        }
    }

    void checkDimensions(int count) {
        if (count != lo.length) {
            throw new IllegalArgumentException(count + " dimensions were given, but " + this + " has " + lo.length);
        }
    }

    /** Returns this box with {@code width} more cells on every side. */
    Box grow(int width) {
        return new Box(
                Arrays.stream(lo).map(index -> index - width).toArray(),
                Arrays.stream(hi).map(index -> Math.addExact(index, width)).toArray());
    }

    long[] lengths() {
        return IntStream.range(0, lo.length).mapToLong(this::length).toArray();
    }

    /** Returns the distance between neighbouring cells in each dimension, if this box is stored without gaps. */
    long[] strides() {
        return strides(new long[lo.length]);
    }

    long[] strides(long[] result) {
        long stride = 1;
        for (int d = lo.length - 1; d >= 0; d--) {
            result[d] = stride;
            stride *= hi[d] - lo[d];
        }
        return result;
    }

    /** Returns the position of a cell among this box's cells. */
    long positionOf(long[] index) {
        long position = 0;
        for (int d = 0; d < lo.length; d++) {
            position = position * (hi[d] - lo[d]) + index[d] - lo[d];
        }
        return position;
    }

    /** The reverse of {@link #positionOf}. */
    long[] indexAt(long position) {
        long[] index = new long[lo.length];
        for (int d = lo.length - 1; d >= 0; d--) {
            index[d] = lo[d] + position % length(d);
            position /= length(d);
        }
        return index;
    }
}
