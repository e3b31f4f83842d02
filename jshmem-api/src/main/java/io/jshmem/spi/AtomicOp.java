package io.jshmem.spi;

import static io.jshmem.spi.Memory.INTS;
import static io.jshmem.spi.Memory.LONGS;

import java.lang.foreign.MemorySegment;

/**
 * The atomics, on 4 or 8 bytes. Shared memory and the network apply them through this one class, so they exclude each
 * other. Each has a body of its own, so that a call with a constant operation compiles to one instruction. The ordinal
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
    FLOATING_ADD {
        @Override
        long on(MemorySegment heap, long offset, int width, long operand, long expected) {
            long old = FETCH.on(heap, offset, width, 0, 0);
            while (true) {
                long sum = width == Long.BYTES
                        ? Double.doubleToRawLongBits(Double.longBitsToDouble(old) + Double.longBitsToDouble(operand))
                        : Float.floatToRawIntBits(
                                Float.intBitsToFloat((int) old) + Float.intBitsToFloat((int) operand));
                long seen = COMPARE_SWAP.on(heap, offset, width, sum, old);
                if (seen == old) {
                    return old;
                }
                old = seen;
            }
        }
    };

    /** Applies the operation with volatile order and returns the old value, sign-extended. */
    public long apply(MemorySegment heap, long offset, int width, long operand, long expected) {
        return on(heap, offset, width, operand, expected);
    }

    abstract long on(MemorySegment heap, long offset, int width, long operand, long expected);
}
