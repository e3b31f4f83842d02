package io.jshmem;

import static io.jshmem.TransferChecks.writable;
import static java.util.Objects.requireNonNull;

import io.jshmem.spi.Operators;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A box of elements with 1 to 7 dimensions, its strides in a symmetric array and on the caller's side, and the transfers
 * between the two. Between hosts each transfer is one message.
 *
 * <pre>{@code
 * // 4 rows of 8 elements, from a matrix with n columns to a dense Java array
 * Patch patch = new Patch(ElementType.DOUBLE).set(new long[] {4, 8}, new long[] {n, 1}, new long[] {8, 1});
 * patch.get(matrix, row * n + column, values, 0, pe);
 * }</pre>
 *
 * <p>The element with the indices {@code i[d]} lies at {@code index} plus the sum of {@code i[d] * strides[d]} in {@code
 * array} on {@code pe}, and at {@code localOffset} plus the sum of {@code i[d] * localStrides[d]} in {@code local}. All of
 * these count elements. A transfer is fastest if the last stride is 1 on both sides. The result is not specified where
 * elements of the destination coincide with each other or with elements of the source.
 *
 * <p>The transfers use the array's context, and complete as {@linkplain SymmetricArray its own} do. An accumulate is as
 * atomic as {@linkplain SymmetricArray#accumulate(ReduceOp, long, Object, int, int, int) that of a range}. A PE that
 * sees the update of a signal also sees the data that was put with it. Before any element moves, a transfer throws {@link
 * IndexOutOfBoundsException} if the patch extends beyond either array, and {@link IllegalArgumentException} if the array
 * has another element type.
 *
 * <p>A patch is mutable, so that a program can describe a new box for each call without allocating. A transfer, even a
 * nonblocking one, has finished with the patch on return. Threads may share a patch as long as none calls {@link #set}.
 */
public final class Patch {
    /** The most dimensions that a patch can have. */
    public static final int MAX_DIMENSIONS = StridedShape.MAX_RANK - 1;

    /** More elements than any array has, and few enough that no size in bytes overflows. */
    private static final long MAX_SPAN = 1L << 56;

    private final ElementType type;
    private final StridedShape shape = new StridedShape();

    /** The number of elements from the first to the last, gaps included. */
    private long span;

    private long localSpan;

    /** Creates an empty patch for arrays of a type. */
    public Patch(ElementType type) {
        this.type = requireNonNull(type);
    }

    /**
     * Describes a box, outermost dimension first, and returns this patch. The arrays may be reused on return. A count may be
     * 0. A stride is ignored unless its count is more than 1. If this throws, the patch is unchanged.
     *
     * @throws IllegalArgumentException unless the three arrays have the same length of 1 to 7; for a negative count; for a
     *     stride below 1; and if on either side the box has more elements than it spans, so that some must coincide
     * @throws IndexOutOfBoundsException if the box is larger than any array
     */
    public Patch set(long[] counts, long[] strides, long[] localStrides) {
        int rank = counts.length;
        if (rank < 1 || rank > MAX_DIMENSIONS || strides.length != rank || localStrides.length != rank) {
            throw new IllegalArgumentException(rank + " counts, " + strides.length + " strides and "
                    + localStrides.length + " local strides were given; a patch needs one of each for 1 to "
                    + MAX_DIMENSIONS + " dimensions");
        }
        boolean empty = isEmpty(counts);
        long newSpan = empty ? 0 : spanOf(counts, strides);
        localSpan = empty ? 0 : spanOf(counts, localStrides);
        span = newSpan;
        shape.reset(empty ? 0 : type.byteSize());
        for (int d = rank - 1; d >= 0; d--) {
            shape.repeat(counts[d], strides[d] << type.shift(), localStrides[d] << type.shift());
        }
        return this;
    }

    /** Returns the number of elements. */
    public long size() {
        return shape.bytes() >> type.shift();
    }

    /** Puts from a Java array, which may be reused on return. */
    public <J> void put(SymmetricArray<?, J> array, long index, J local, int localOffset, int pe) {
        array.core.putStrided(target(array, index), local, array.start(local, localOffset, localSpan), shape, pe, true);
    }

    /** Puts from this PE's copy of a symmetric array, which may be reused on return. */
    public <J> void put(SymmetricArray<?, J> array, long index, SymmetricArray<?, J> local, long localOffset, int pe) {
        array.core.putStrided(
                target(array, index), array.heap, array.start(local, localOffset, localSpan), shape, pe, true);
    }

    /** Puts from a segment, which may be reused on return. */
    public void put(SymmetricArray<?, ?> array, long index, MemorySegment local, long localOffset, int pe) {
        array.core.putStrided(target(array, index), local, array.start(local, localOffset, localSpan), shape, pe, true);
    }

    /** Starts a put from a Java array, which must not change until the next quiet. */
    public <J> void putNbi(SymmetricArray<?, J> array, long index, J local, int localOffset, int pe) {
        array.core.putStrided(
                target(array, index), local, array.start(local, localOffset, localSpan), shape, pe, false);
    }

    /** Starts a put from this PE's copy of a symmetric array, which must not change until the next quiet. */
    public <J> void putNbi(
            SymmetricArray<?, J> array, long index, SymmetricArray<?, J> local, long localOffset, int pe) {
        array.core.putStrided(
                target(array, index), array.heap, array.start(local, localOffset, localSpan), shape, pe, false);
    }

    /** Starts a put from a segment, which must not change until the next quiet. */
    public void putNbi(SymmetricArray<?, ?> array, long index, MemorySegment local, long localOffset, int pe) {
        array.core.putStrided(
                target(array, index), local, array.start(local, localOffset, localSpan), shape, pe, false);
    }

    /** Puts from a Java array, then updates {@code signal}. */
    public <J> void putSignal(
            SymmetricArray<?, J> array,
            long index,
            J local,
            int localOffset,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(array, index, local, array.start(local, localOffset, localSpan), signal, op, value, pe, true);
    }

    /** Puts from this PE's copy of a symmetric array, then updates {@code signal}. */
    public <J> void putSignal(
            SymmetricArray<?, J> array,
            long index,
            SymmetricArray<?, J> local,
            long localOffset,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(array, index, array.heap, array.start(local, localOffset, localSpan), signal, op, value, pe, true);
    }

    /** Puts from a segment, then updates {@code signal}. */
    public void putSignal(
            SymmetricArray<?, ?> array,
            long index,
            MemorySegment local,
            long localOffset,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(array, index, local, array.start(local, localOffset, localSpan), signal, op, value, pe, true);
    }

    /** Starts a put with a signal from a Java array, which must not change until the next quiet. */
    public <J> void putSignalNbi(
            SymmetricArray<?, J> array,
            long index,
            J local,
            int localOffset,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(array, index, local, array.start(local, localOffset, localSpan), signal, op, value, pe, false);
    }

    /** Starts a put with a signal from this PE's copy of a symmetric array, which must not change until the next quiet. */
    public <J> void putSignalNbi(
            SymmetricArray<?, J> array,
            long index,
            SymmetricArray<?, J> local,
            long localOffset,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(
                array, index, array.heap, array.start(local, localOffset, localSpan), signal, op, value, pe, false);
    }

    /** Starts a put with a signal from a segment, which must not change until the next quiet. */
    public void putSignalNbi(
            SymmetricArray<?, ?> array,
            long index,
            MemorySegment local,
            long localOffset,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(array, index, local, array.start(local, localOffset, localSpan), signal, op, value, pe, false);
    }

    /** Gets into a Java array, which is filled on return. */
    public <J> void get(SymmetricArray<?, J> array, long index, J local, int localOffset, int pe) {
        array.core.getStrided(target(array, index), local, array.start(local, localOffset, localSpan), shape, pe, true);
    }

    /** Gets into this PE's copy of a symmetric array, which is filled on return. */
    public <J> void get(SymmetricArray<?, J> array, long index, SymmetricArray<?, J> local, long localOffset, int pe) {
        array.core.getStrided(
                target(array, index), array.heap, array.start(local, localOffset, localSpan), shape, pe, true);
    }

    /** Gets into a segment, which is filled on return. */
    public void get(SymmetricArray<?, ?> array, long index, MemorySegment local, long localOffset, int pe) {
        array.core.getStrided(
                target(array, index), writable(local), array.start(local, localOffset, localSpan), shape, pe, true);
    }

    /** Starts a get into a Java array, which is filled after the next quiet. */
    public <J> void getNbi(SymmetricArray<?, J> array, long index, J local, int localOffset, int pe) {
        array.core.getStrided(
                target(array, index), local, array.start(local, localOffset, localSpan), shape, pe, false);
    }

    /** Starts a get into this PE's copy of a symmetric array, which is filled after the next quiet. */
    public <J> void getNbi(
            SymmetricArray<?, J> array, long index, SymmetricArray<?, J> local, long localOffset, int pe) {
        array.core.getStrided(
                target(array, index), array.heap, array.start(local, localOffset, localSpan), shape, pe, false);
    }

    /** Starts a get into a segment, which is filled after the next quiet. */
    public void getNbi(SymmetricArray<?, ?> array, long index, MemorySegment local, long localOffset, int pe) {
        array.core.getStrided(
                target(array, index), writable(local), array.start(local, localOffset, localSpan), shape, pe, false);
    }

    /** Accumulates from a Java array, which may be reused on return. */
    public <J> void accumulate(ReduceOp op, SymmetricArray<?, J> array, long index, J local, int localOffset, int pe) {
        combine(op, array, index, local, array.start(local, localOffset, localSpan), pe);
    }

    /** Accumulates from this PE's copy of a symmetric array, which may be reused on return. */
    public <J> void accumulate(
            ReduceOp op, SymmetricArray<?, J> array, long index, SymmetricArray<?, J> local, long localOffset, int pe) {
        combine(op, array, index, array.heap, array.start(local, localOffset, localSpan), pe);
    }

    /** Accumulates from a segment, which may be reused on return. */
    public void accumulate(
            ReduceOp op, SymmetricArray<?, ?> array, long index, MemorySegment local, long localOffset, int pe) {
        combine(op, array, index, local, array.start(local, localOffset, localSpan), pe);
    }

    @Override
    public String toString() {
        return "patch of " + size() + " " + type + "s";
    }

    private void putAndSignal(
            SymmetricArray<?, ?> array,
            long index,
            Object local,
            long from,
            Signal signal,
            SignalOp op,
            long value,
            int pe,
            boolean blocking) {
        long signalOffset = signal.word.offsetIn(array.block.shmem);
        array.core.putStridedSignal(
                target(array, index), local, from, shape, signalOffset, Operators.atomic(op), value, pe, blocking);
    }

    private void combine(ReduceOp op, SymmetricArray<?, ?> array, long index, Object local, long from, int pe) {
        array.core.accumulate(
                Operators.atomic(op, array.type), type.byteSize(), target(array, index), local, from, shape, pe);
    }

    /** Returns the heap offset of the first element, if the patch suits the array. */
    private long target(SymmetricArray<?, ?> array, long index) {
        if (array.type != type) {
            throw new IllegalArgumentException(
                    "a " + this + " cannot be used on " + array + "; make a patch of that type");
        }
        return array.range(index, span);
    }

    private static boolean isEmpty(long[] counts) {
        boolean empty = false;
        for (long count : counts) {
            if (count < 0) {
                throw new IllegalArgumentException(
                        "the counts are " + Arrays.toString(counts) + ", but each must be 0 or more");
            }
            empty |= count == 0;
        }
        return empty;
    }

    private static long spanOf(long[] counts, long[] strides) {
        long span = 1;
        long size = 1;
        for (int d = 0; d < counts.length; d++) {
            if (counts[d] > 1 && strides[d] < 1) {
                throw new IllegalArgumentException(describe(counts, strides) + ": a stride must be 1 or more");
            }
            span += cappedProduct(counts[d] - 1, strides[d]);
            size = cappedProduct(size, counts[d]);
        }
        if (span > MAX_SPAN) {
            throw new IndexOutOfBoundsException(describe(counts, strides) + " exceed the largest possible array");
        }
        if (size > span) {
            throw new IllegalArgumentException(describe(counts, strides)
                    + " put several elements in one place; each stride must" + " step over the dimensions inside it");
        }
        return span;
    }

    /** Returns a product that is not negative, or a number above {@link #MAX_SPAN} if it is that large. */
    private static long cappedProduct(long a, long b) {
        long product = a * b;
        return Math.multiplyHigh(a, b) != 0 || product < 0 || product > MAX_SPAN ? MAX_SPAN + 1 : product;
    }

    private static String describe(long[] counts, long[] strides) {
        return "the counts " + Arrays.toString(counts) + " and strides " + Arrays.toString(strides);
    }
}
