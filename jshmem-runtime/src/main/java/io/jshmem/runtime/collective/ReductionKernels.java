package io.jshmem.runtime.collective;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;

/**
 * The element-wise loops of reductions, {@code a[i] = a[i] op b[i]}. They work on Java arrays because C2 vectorises those,
 * but not a loop over segments, which might overlap. Each operator and type has its own loop, because C2 does not vectorise a loop that switches on the operator.
 */
public final class ReductionKernels {
    private ReductionKernels() {}

    public static Object newArray(ElementType type, long bytes) {
        int length = (int) (bytes >> type.shift());
        return switch (type) {
            case BYTE -> new byte[length];
            case SHORT -> new short[length];
            case INT -> new int[length];
            case LONG -> new long[length];
            case FLOAT -> new float[length];
            case DOUBLE -> new double[length];
        };
    }

    static void fold(ReduceOp op, ElementType type, Object a, Object b, int count) {
        switch (type) {
            case BYTE -> fold(op, (byte[]) a, (byte[]) b, count);
            case SHORT -> fold(op, (short[]) a, (short[]) b, count);
            case INT -> fold(op, (int[]) a, (int[]) b, count);
            case LONG -> fold(op, (long[]) a, (long[]) b, count);
            case FLOAT -> fold(op, (float[]) a, (float[]) b, count);
            case DOUBLE -> fold(op, (double[]) a, (double[]) b, count);
        }
    }

    /** Gives every NaN the same bits. Only in a NaN's payload can {@code a op b} differ from {@code b op a}. */
    static void canonicalize(Object array, int count) {
        if (array instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                if (Double.isNaN(doubles[i])) doubles[i] = Double.NaN;
            }
        } else if (array instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                if (Float.isNaN(floats[i])) floats[i] = Float.NaN;
            }
        }
    }

    private static void fold(ReduceOp op, byte[] a, byte[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] += b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] *= b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = (byte) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = (byte) Math.max(a[i], b[i]);
            }
            case AND -> {
                for (int i = 0; i < count; i++) a[i] &= b[i];
            }
            case OR -> {
                for (int i = 0; i < count; i++) a[i] |= b[i];
            }
            case XOR -> {
                for (int i = 0; i < count; i++) a[i] ^= b[i];
            }
            case UNSIGNED_MIN -> {
                for (int i = 0; i < count; i++)
                    a[i] = (byte) Math.min(Byte.toUnsignedInt(a[i]), Byte.toUnsignedInt(b[i]));
            }
            case UNSIGNED_MAX -> {
                for (int i = 0; i < count; i++)
                    a[i] = (byte) Math.max(Byte.toUnsignedInt(a[i]), Byte.toUnsignedInt(b[i]));
            }
            default -> throw new AssertionError(op);
        }
    }

    private static void fold(ReduceOp op, short[] a, short[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] += b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] *= b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = (short) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = (short) Math.max(a[i], b[i]);
            }
            case AND -> {
                for (int i = 0; i < count; i++) a[i] &= b[i];
            }
            case OR -> {
                for (int i = 0; i < count; i++) a[i] |= b[i];
            }
            case XOR -> {
                for (int i = 0; i < count; i++) a[i] ^= b[i];
            }
            case UNSIGNED_MIN -> {
                for (int i = 0; i < count; i++)
                    a[i] = (short) Math.min(Short.toUnsignedInt(a[i]), Short.toUnsignedInt(b[i]));
            }
            case UNSIGNED_MAX -> {
                for (int i = 0; i < count; i++)
                    a[i] = (short) Math.max(Short.toUnsignedInt(a[i]), Short.toUnsignedInt(b[i]));
            }
            default -> throw new AssertionError(op);
        }
    }

    private static void fold(ReduceOp op, int[] a, int[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] += b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] *= b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
            }
            case AND -> {
                for (int i = 0; i < count; i++) a[i] &= b[i];
            }
            case OR -> {
                for (int i = 0; i < count; i++) a[i] |= b[i];
            }
            case XOR -> {
                for (int i = 0; i < count; i++) a[i] ^= b[i];
            }
            case UNSIGNED_MIN -> {
                for (int i = 0; i < count; i++)
                    a[i] = Math.min(a[i] ^ Integer.MIN_VALUE, b[i] ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE;
            }
            case UNSIGNED_MAX -> {
                for (int i = 0; i < count; i++)
                    a[i] = Math.max(a[i] ^ Integer.MIN_VALUE, b[i] ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE;
            }
            default -> throw new AssertionError(op);
        }
    }

    private static void fold(ReduceOp op, long[] a, long[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] += b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] *= b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
            }
            case AND -> {
                for (int i = 0; i < count; i++) a[i] &= b[i];
            }
            case OR -> {
                for (int i = 0; i < count; i++) a[i] |= b[i];
            }
            case XOR -> {
                for (int i = 0; i < count; i++) a[i] ^= b[i];
            }
            case UNSIGNED_MIN -> {
                for (int i = 0; i < count; i++)
                    a[i] = Math.min(a[i] ^ Long.MIN_VALUE, b[i] ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
            }
            case UNSIGNED_MAX -> {
                for (int i = 0; i < count; i++)
                    a[i] = Math.max(a[i] ^ Long.MIN_VALUE, b[i] ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
            }
            default -> throw new AssertionError(op);
        }
    }

    private static void fold(ReduceOp op, float[] a, float[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] += b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] *= b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
            }
            case COMPLEX_PROD -> {
                for (int i = 0; i < count; i += 2) {
                    float real = a[i] * b[i] - a[i + 1] * b[i + 1];
                    a[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
                    a[i] = real;
                }
            }
            default -> throw new AssertionError(op);
        }
    }

    private static void fold(ReduceOp op, double[] a, double[] b, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) a[i] += b[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) a[i] *= b[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) a[i] = Math.max(a[i], b[i]);
            }
            case COMPLEX_PROD -> {
                for (int i = 0; i < count; i += 2) {
                    double real = a[i] * b[i] - a[i + 1] * b[i + 1];
                    a[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
                    a[i] = real;
                }
            }
            default -> throw new AssertionError(op);
        }
    }
}
