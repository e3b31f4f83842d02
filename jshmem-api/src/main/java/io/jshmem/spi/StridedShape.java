package io.jshmem.spi;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Where the bytes of one strided transfer lie, on the remote and on the local side. Dimension 0 is a block of bytes, and
 * each further dimension repeats all those before it. A dimension that is contiguous on both sides is merged into the one
 * before it.
 *
 * <p>A shape is mutable, so that a transfer need not allocate. Strides are in bytes, and positive.
 */
public final class StridedShape {
    /** The block, and seven dimensions that repeat it. */
    public static final int MAX_RANK = 8;

    /** Keeps one shape for reuse, for callers that have none of their own. Any thread may use it. */
    public static final class Spare {
        private final AtomicReference<@Nullable StridedShape> spare = new AtomicReference<>();

        public StridedShape take() {
            StridedShape shape = spare.getAndSet(null);
            return shape != null ? shape : new StridedShape();
        }

        public void giveBack(StridedShape shape) {
            spare.setRelease(shape);
        }
    }

    private final long[] counts = new long[MAX_RANK];
    private final long[] strides = new long[MAX_RANK];
    private final long[] localStrides = new long[MAX_RANK];
    private int rank;
    private long bytes;

    /** Creates an empty shape. */
    public StridedShape() {
        strides[0] = 1;
        localStrides[0] = 1;
        reset(0);
    }

    /** Makes this one block. */
    public StridedShape reset(long blockBytes) {
        rank = 1;
        counts[0] = blockBytes;
        counts[1] = 1;
        bytes = blockBytes;
        return this;
    }

    /** Adds an outermost dimension. The rank must be below {@link #MAX_RANK}, unless the dimension merges. */
    public StridedShape repeat(long count, long stride, long localStride) {
        bytes *= count;
        if (bytes == 0) {
            return reset(0);
        }
        int last = rank - 1;
        if (count == 1
                || (stride == counts[last] * strides[last] && localStride == counts[last] * localStrides[last])) {
            counts[last] *= count;
        } else {
            counts[rank] = count;
            strides[rank] = stride;
            localStrides[rank++] = localStride;
        }
        return this;
    }

    public StridedShape copy() {
        StridedShape copy = new StridedShape().reset(counts[0]);
        for (int dimension = 1; dimension < rank; dimension++) {
            copy.repeat(counts[dimension], strides[dimension], localStrides[dimension]);
        }
        return copy;
    }

    public int rank() {
        return rank;
    }

    /** Returns the bytes of data, gaps not counted. */
    public long bytes() {
        return bytes;
    }

    public long blockBytes() {
        return counts[0];
    }

    /** Returns the count of a dimension. That of dimension 1 is 1 if the shape is one block. */
    public long count(int dimension) {
        return counts[dimension];
    }

    public long stride(int dimension) {
        return strides[dimension];
    }

    public long localStride(int dimension) {
        return localStrides[dimension];
    }

    /** Returns how often the dimensions from {@code first} on repeat those before it. */
    public long repetitions(int first) {
        long product = 1;
        for (int dimension = first; dimension < rank; dimension++) {
            product *= counts[dimension];
        }
        return product;
    }

    /** Returns the remote offset of one of the {@link #repetitions}. */
    public long offsetOf(int first, long repetition) {
        return offsetOf(strides, first, repetition);
    }

    public long localOffsetOf(int first, long repetition) {
        return offsetOf(localStrides, first, repetition);
    }

    private long offsetOf(long[] side, int first, long repetition) {
        long offset = 0;
        for (int dimension = first; dimension < rank - 1; dimension++) {
            offset += repetition % counts[dimension] * side[dimension];
            repetition /= counts[dimension];
        }
        return offset + repetition * side[rank - 1];
    }
}
