package io.jshmem.spi;

import static io.jshmem.spi.Memory.INTS;
import static io.jshmem.spi.Memory.LONGS;

import java.lang.foreign.MemorySegment;

/**
 * The atomics, on 4 or 8 bytes. Shared memory and the network apply them through this one class, so they exclude each
 * other. Those that the CPU has have a body of their own, so that a call with a constant operation compiles to one instruction. The ordinal
 * is part of the wire format.
 */
public enum AtomicOp {
    FETCH {
        @Override
        long on(MemorySegment heap, long offset, int width, long operand, long expected) {
            return width == Long.BYTES ? (long) LONGS.getVolatile(heap, offset) : (int) INTS.getVolatile(heap, offset);
        }
    },
    SWAP {
        @Override
        long on(MemorySegment heap, long offset, int width, long operand, long expected) {
            return width == Long.BYTES
                    ? (long) LONGS.getAndSet(heap, offset, operand)
                    : (int) INTS.getAndSet(heap, offset, (int) operand);
        }
    },
    COMPARE_SWAP {
        @Override
        long on(MemorySegment heap, long offset, int width, long operand, long expected) {
            return width == Long.BYTES
                    ? (long) LONGS.compareAndExchange(heap, offset, expected, operand)
                    : (int) INTS.compareAndExchange(heap, offset, (int) expected, (int) operand);
        }
    },
    ADD {
        @Override
        long on(MemorySegment heap, long offset, int width, long operand, long expected) {
            return width == Long.BYTES
                    ? (long) LONGS.getAndAdd(heap, offset, operand)
                    : (int) INTS.getAndAdd(heap, offset, (int) operand);
        }
    },
    AND {
        @Override
        long on(MemorySegment heap, long offset, int width, long operand, long expected) {
            return width == Long.BYTES
                    ? (long) LONGS.getAndBitwiseAnd(heap, offset, operand)
                    : (int) INTS.getAndBitwiseAnd(heap, offset, (int) operand);
        }
    },
    OR {
        @Override
        long on(MemorySegment heap, long offset, int width, long operand, long expected) {
            return width == Long.BYTES
                    ? (long) LONGS.getAndBitwiseOr(heap, offset, operand)
                    : (int) INTS.getAndBitwiseOr(heap, offset, (int) operand);
        }
    },
    XOR {
        @Override
        long on(MemorySegment heap, long offset, int width, long operand, long expected) {
            return width == Long.BYTES
                    ? (long) LONGS.getAndBitwiseXor(heap, offset, operand)
                    : (int) INTS.getAndBitwiseXor(heap, offset, (int) operand);
        }
    },
    FLOATING_ADD,
    FLOATING_MULTIPLY,
    FLOATING_MIN,
    FLOATING_MAX,
    MULTIPLY,
    MIN,
    MAX,
    UNSIGNED_MIN,
    UNSIGNED_MAX;

    /** Applies the operation with volatile order and returns the old value, sign-extended. */
    public long apply(MemorySegment heap, long offset, int width, long operand, long expected) {
        return on(heap, offset, width, operand, expected);
    }

    /** What the CPU has no instruction for is a loop of compare-and-swap. It writes nothing that would change nothing. */
    long on(MemorySegment heap, long offset, int width, long operand, long expected) {
        long old = FETCH.on(heap, offset, width, 0, 0);
        while (true) {
            long result = combine(old, operand, width);
            long seen = result == old ? old : COMPARE_SWAP.on(heap, offset, width, result, old);
            if (seen == old) {
                return old;
            }
            old = seen;
        }
    }

    /** Tells whether this operation {@linkplain #combine combines} elements of a width. */
    public boolean combines(int width) {
        return compareTo(ADD) >= 0 && (width >= Float.BYTES || !isFloating());
    }

    /** Returns {@code a op b} for sign-extended elements, which have the unsigned order of the narrow ones. */
    public long combine(long a, long b, int width) {
        if (isFloating()) {
            // A double holds the exact sum or product of two floats closely enough that rounding twice changes nothing.
            return width == Long.BYTES
                    ? Double.doubleToRawLongBits(combine(Double.longBitsToDouble(a), Double.longBitsToDouble(b)))
                    : Float.floatToRawIntBits(
                            (float) combine(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
        }
        if (this == MIN || this == MAX) {
            return (a < b) == (this == MIN) ? a : b;
        }
        if (this == UNSIGNED_MIN || this == UNSIGNED_MAX) {
            return (Long.compareUnsigned(a, b) < 0) == (this == UNSIGNED_MIN) ? a : b;
        }
        if (this == ADD || this == MULTIPLY) {
            return this == ADD ? a + b : a * b;
        }
        return this == AND ? a & b : this == OR ? a | b : a ^ b;
    }

    private boolean isFloating() {
        return this == FLOATING_ADD || this == FLOATING_MULTIPLY || this == FLOATING_MIN || this == FLOATING_MAX;
    }

    private double combine(double a, double b) {
        if (this == FLOATING_ADD) {
            return a + b;
        }
        return this == FLOATING_MULTIPLY ? a * b : this == FLOATING_MIN ? Math.min(a, b) : Math.max(a, b);
    }
}
