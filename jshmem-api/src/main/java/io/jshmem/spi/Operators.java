package io.jshmem.spi;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.SignalOp;
import java.util.Objects;

/** Checks reduction operators against element types, and gives their identities and atomic operations. */
public final class Operators {

    private Operators() {}

    /** Returns the operator, if it is defined for an array of this type and length. */
    public static ReduceOp check(ReduceOp op, ElementType type, long length) {
        boolean defined = switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case AND, OR, XOR, UNSIGNED_MIN, UNSIGNED_MAX -> !type.isFloating();
            case COMPLEX_PROD -> type.isFloating();
        };
        if (!defined) {
            throw new IllegalArgumentException(op + " is not defined for " + type + " elements");
        }
        if (op == ReduceOp.COMPLEX_PROD && length % 2 != 0) {
            throw new IllegalArgumentException(op + " needs (real, imaginary) pairs, but the length is " + length);
        }
        return op;
    }

    public static AtomicOp atomic(SignalOp op) {
        return Objects.requireNonNull(op) == SignalOp.SET ? AtomicOp.SWAP : AtomicOp.ADD;
    }

    /** Returns the atomic that applies an operator to one element. */
    public static AtomicOp atomic(ReduceOp op, ElementType type) {
        check(op, type, 0);
        return switch (op) {
            case SUM -> type.isFloating() ? AtomicOp.FLOATING_ADD : AtomicOp.ADD;
            case PROD -> type.isFloating() ? AtomicOp.FLOATING_MULTIPLY : AtomicOp.MULTIPLY;
            case MIN -> type.isFloating() ? AtomicOp.FLOATING_MIN : AtomicOp.MIN;
            case MAX -> type.isFloating() ? AtomicOp.FLOATING_MAX : AtomicOp.MAX;
            case AND -> AtomicOp.AND;
            case OR -> AtomicOp.OR;
            case XOR -> AtomicOp.XOR;
            case UNSIGNED_MIN -> AtomicOp.UNSIGNED_MIN;
            case UNSIGNED_MAX -> AtomicOp.UNSIGNED_MAX;
            case COMPLEX_PROD ->
                throw new IllegalArgumentException(
                        op + " works on pairs of elements, which no atomic can change at once");
        };
    }

    /** Returns the bits of {@code op}'s identity element, for position {@code index} of an array. */
    public static long identity(ReduceOp op, ElementType type, long index) {
        if (type.isFloating()) {
            double value = switch (op) {
                case PROD -> 1;
                case COMPLEX_PROD -> index % 2 == 0 ? 1 : 0;
                case MIN -> Double.POSITIVE_INFINITY;
                case MAX -> Double.NEGATIVE_INFINITY;
                default -> 0;
            };
            return type == ElementType.DOUBLE ? Double.doubleToLongBits(value) : Float.floatToIntBits((float) value);
        }
        long signBit = 1L << ((Byte.SIZE << type.shift()) - 1);
        return switch (op) {
            case PROD -> 1;
            case AND, UNSIGNED_MIN -> -1;
            case MIN -> signBit - 1;
            case MAX -> signBit;
            default -> 0;
        };
    }
}
