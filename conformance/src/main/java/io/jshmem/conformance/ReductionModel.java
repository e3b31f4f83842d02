package io.jshmem.conformance;

import io.jshmem.ReduceOp;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** What reductions and scans should give, one element after another. */
final class ReductionModel {
    private static final double[] FACTORS = {0.5, 1, 2, -1, -2};

    /** A float holds the product of so many factors exactly. Later members give factors of magnitude 1. */
    private static final int REAL_FACTORS = 100;

    private static final int COMPLEX_FACTORS = 15;

    private ReductionModel() {}

    static boolean isDefined(ArrayKind<?, ?> kind, ReduceOp op) {
        return switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case COMPLEX_PROD -> kind.isFloating();
            default -> !kind.isFloating();
        };
    }

    static long[] source(ArrayKind<?, ?> kind, ReduceOp op, int length, int member) {
        return source(kind, op, length, member, 0);
    }

    /** Returns one member's source. Floating values are such that every order of combining them is exact. */
    static long[] source(ArrayKind<?, ?> kind, ReduceOp op, int length, int member, int salt) {
        SplittableRandom random = Bytes.random(member, salt);
        long[] elements = new long[length];
        for (int i = 0; i < length; i++) {
            elements[i] =
                    kind.isFloating() ? kind.bitsOf(floating(op, member, random)) : kind.narrow(integer(op, random));
        }
        if (op == ReduceOp.COMPLEX_PROD && member >= COMPLEX_FACTORS) {
            // Leaves 1, -1, i or -i.
            for (int i = 0; i + 1 < length; i += 2) {
                elements[i + random.nextInt(2)] = 0;
            }
        }
        return elements;
    }

    /** Returns the combined sources of the first {@code members} members. */
    static long[] result(ArrayKind<?, ?> kind, ReduceOp op, int length, int members, int salt) {
        long[] result = identity(kind, op, length);
        for (int member = 0; member < members; member++) {
            combine(kind, op, result, source(kind, op, length, member, salt));
        }
        return result;
    }

    static long[] identity(ArrayKind<?, ?> kind, ReduceOp op, int length) {
        long largest = -1L >>> (Long.SIZE + 1 - Byte.SIZE * kind.width());
        long[] elements = new long[length];
        Arrays.setAll(elements, i -> switch (op) {
            case SUM, OR, XOR, UNSIGNED_MAX -> 0;
            case AND, UNSIGNED_MIN -> -1;
            case PROD -> kind.bitsOf(1);
            case MIN -> kind.isFloating() ? kind.bitsOf(Double.POSITIVE_INFINITY) : largest;
            case MAX -> kind.isFloating() ? kind.bitsOf(Double.NEGATIVE_INFINITY) : ~largest;
            case COMPLEX_PROD -> kind.bitsOf(1 - i % 2);
        });
        return elements;
    }

    static void combine(ArrayKind<?, ?> kind, ReduceOp op, long[] into, long[] other) {
        if (op == ReduceOp.COMPLEX_PROD) {
            for (int i = 0; i < into.length; i += 2) {
                double a = kind.valueOf(into[i]);
                double b = kind.valueOf(into[i + 1]);
                double c = kind.valueOf(other[i]);
                double d = kind.valueOf(other[i + 1]);
                into[i] = kind.bitsOf(a * c - b * d);
                into[i + 1] = kind.bitsOf(a * d + b * c);
            }
            return;
        }
        for (int i = 0; i < into.length; i++) {
            into[i] = kind.isFloating()
                    ? kind.bitsOf(combine(op, kind.valueOf(into[i]), kind.valueOf(other[i])))
                    : kind.narrow(combine(op, into[i], other[i]));
        }
    }

    /** The sign of a zero in a complex product depends on the order of combining, which is free. */
    static long[] comparable(ArrayKind<?, ?> kind, ReduceOp op, long[] elements) {
        return op == ReduceOp.COMPLEX_PROD
                ? LongStream.of(elements)
                        .map(bits -> kind.bitsOf(kind.valueOf(bits) + 0.0))
                        .toArray()
                : elements;
    }

    private static long combine(ReduceOp op, long a, long b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case UNSIGNED_MIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case UNSIGNED_MAX -> Long.compareUnsigned(a, b) > 0 ? a : b;
            case COMPLEX_PROD -> throw new IllegalArgumentException(op + " of integers");
        };
    }

    private static double combine(ReduceOp op, double a, double b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new IllegalArgumentException(op + " of single floating values");
        };
    }

    private static long integer(ReduceOp op, SplittableRandom random) {
        return random.nextLong() | (op == ReduceOp.PROD ? 1 : 0);
    }

    private static double floating(ReduceOp op, int member, SplittableRandom random) {
        return switch (op) {
            case PROD -> member < REAL_FACTORS ? FACTORS[random.nextInt(FACTORS.length)] : sign(random);
            case COMPLEX_PROD -> member < COMPLEX_FACTORS ? random.nextInt(-1, 3) : sign(random);
            default -> random.nextInt(-1000, 1000) + 0.5;
        };
    }

    private static int sign(SplittableRandom random) {
        return random.nextBoolean() ? 1 : -1;
    }
}
