package io.jshmem;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ElementType;
import java.util.Objects;

/** Checks reduction operators against element types, and maps operators to atomic operations. */
final class Operators {

    private Operators() {}

    /** Returns the operator, if it is defined for an array of this type and length. */
    static ReduceOp check(ReduceOp op, ElementType type, long length) {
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

    static AtomicOp atomic(SignalOp op) {
        return Objects.requireNonNull(op) == SignalOp.SET ? AtomicOp.SWAP : AtomicOp.ADD;
    }

    /** Returns the atomic that applies an operator to one element. */
    static AtomicOp atomic(ReduceOp op, ElementType type) {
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
}
