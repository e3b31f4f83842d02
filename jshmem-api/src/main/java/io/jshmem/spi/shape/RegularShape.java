package io.jshmem.spi.shape;

import io.jshmem.spi.StridedShape;

/** A {@link Shape} of nested repetitions of one block, as a list of dimensions. It is mutable, so that it can be reused. */
final class RegularShape {
    /** Dimension 0 is the block, with a stride of one byte. */
    private final long[] counts = new long[StridedShape.MAX_RANK];

    private final long[] strides = new long[StridedShape.MAX_RANK];
    private int rank;
    private long offset;
    private long span;

    /** Takes the dimensions of a shape, and tells whether a strided transfer can move it. */
    boolean set(Shape shape) {
        return add(shape) && shape.size() <= span;
    }

    /** Returns the offset of the first byte. */
    long offset() {
        return offset;
    }

    /**
     * Pairs the bytes of this shape with those of a local one of the same size, by splitting the dimensions of either until
     * their counts agree. Tells whether that was possible. It uses up both shapes.
     */
    boolean pairWith(RegularShape local, StridedShape pair) {
        pair.reset(1);
        for (int d = 0, localD = 0; d < rank && localD < local.rank; ) {
            long count = Math.min(counts[d], local.counts[localD]);
            if (Math.max(counts[d], local.counts[localD]) % count != 0 || pair.rank() == StridedShape.MAX_RANK) {
                return false;
            }
            pair.repeat(count, strides[d], local.strides[localD]);
            d = split(d, count);
            localD = local.split(localD, count);
        }
        return true;
    }

    /** Takes an inner part off a dimension, and returns the dimension that comes next. */
    private int split(int dimension, long count) {
        if (counts[dimension] == count) {
            return dimension + 1;
        }
        counts[dimension] /= count;
        strides[dimension] *= count;
        return dimension;
    }

    private boolean add(Shape shape) {
        if (shape instanceof Shape.Blocks blocks) {
            rank = 0;
            span = 1;
            offset = blocks.offset();
            return add(blocks.length(), 1) && (blocks.count() == 1 || add(blocks.count(), blocks.stride()));
        }
        if (shape instanceof Shape.Repeat repeat && !repeat.isRecords() && add(repeat.child())) {
            offset += repeat.offset();
            return add(repeat.count(), repeat.stride());
        }
        return false;
    }

    private boolean add(long count, long stride) {
        if (rank == StridedShape.MAX_RANK || stride < 1) {
            return false;
        }
        counts[rank] = count;
        strides[rank++] = stride;
        span += (count - 1) * stride;
        return true;
    }
}
