package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;
import static io.jshmem.bench.routines.AtomicKind.OPERAND;
import static io.jshmem.bench.routines.AtomicKind.START;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.bench.harness.Operation;
import java.util.function.LongSupplier;

/**
 * An atomic routine on an array of some type. Each pair of routine and type is a lambda of its own, as a shared one
 * would share a type profile.
 *
 * @param call the timed call
 * @param fetched what a nonblocking call numbered 0 has fetched
 */
record AtomicCalls(Operation call, LongSupplier fetched) {
    static AtomicCalls on(AtomicKind atomic, SymmetricArray<?, ?> cells, AtomicTarget target) {
        return switch (cells) {
            case SymmetricLongArray longs -> of(atomic, longs, target);
            case SymmetricIntArray ints -> of(atomic, ints, target);
            case SymmetricDoubleArray doubles -> of(atomic, doubles, target);
            case SymmetricFloatArray floats -> of(atomic, floats, target);
            default -> throw new IllegalArgumentException("there are no atomics on a " + cells);
        };
    }

    private static AtomicCalls of(AtomicKind atomic, SymmetricLongArray cells, AtomicTarget target) {
        long[] old = new long[(int) cells.length()];
        Operation call = switch (atomic) {
            case FETCH -> i -> cells.atomicFetch(target.index(i), target.pe(i));
            case SET -> noResult(i -> cells.atomicSet(target.index(i), OPERAND, target.pe(i)));
            case COMPARE_SWAP -> i -> cells.atomicCompareSwap(target.index(i), START, START, target.pe(i));
            case SWAP -> i -> cells.atomicSwap(target.index(i), OPERAND, target.pe(i));
            case FETCH_INC -> i -> cells.atomicFetchInc(target.index(i), target.pe(i));
            case INC -> noResult(i -> cells.atomicInc(target.index(i), target.pe(i)));
            case FETCH_ADD -> i -> cells.atomicFetchAdd(target.index(i), OPERAND, target.pe(i));
            case ADD -> noResult(i -> cells.atomicAdd(target.index(i), OPERAND, target.pe(i)));
            case FETCH_AND -> i -> cells.atomicFetchAnd(target.index(i), OPERAND, target.pe(i));
            case AND -> noResult(i -> cells.atomicAnd(target.index(i), OPERAND, target.pe(i)));
            case FETCH_OR -> i -> cells.atomicFetchOr(target.index(i), OPERAND, target.pe(i));
            case OR -> noResult(i -> cells.atomicOr(target.index(i), OPERAND, target.pe(i)));
            case FETCH_XOR -> i -> cells.atomicFetchXor(target.index(i), OPERAND, target.pe(i));
            case XOR -> noResult(i -> cells.atomicXor(target.index(i), OPERAND, target.pe(i)));
            case FETCH_NBI -> noResult(i -> cells.atomicFetchNbi(target.index(i), old, target.index(i), target.pe(i)));
            case COMPARE_SWAP_NBI ->
                noResult(i ->
                        cells.atomicCompareSwapNbi(target.index(i), START, START, old, target.index(i), target.pe(i)));
            case SWAP_NBI ->
                noResult(i -> cells.atomicSwapNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            case FETCH_INC_NBI ->
                noResult(i -> cells.atomicFetchIncNbi(target.index(i), old, target.index(i), target.pe(i)));
            case FETCH_ADD_NBI ->
                noResult(i -> cells.atomicFetchAddNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            case FETCH_AND_NBI ->
                noResult(i -> cells.atomicFetchAndNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            case FETCH_OR_NBI ->
                noResult(i -> cells.atomicFetchOrNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            case FETCH_XOR_NBI ->
                noResult(i -> cells.atomicFetchXorNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
        };
        return new AtomicCalls(call, () -> old[0]);
    }

    private static AtomicCalls of(AtomicKind atomic, SymmetricIntArray cells, AtomicTarget target) {
        int[] old = new int[(int) cells.length()];
        Operation call = switch (atomic) {
            case FETCH -> i -> cells.atomicFetch(target.index(i), target.pe(i));
            case SET -> noResult(i -> cells.atomicSet(target.index(i), OPERAND, target.pe(i)));
            case COMPARE_SWAP -> i -> cells.atomicCompareSwap(target.index(i), START, START, target.pe(i));
            case SWAP -> i -> cells.atomicSwap(target.index(i), OPERAND, target.pe(i));
            case FETCH_INC -> i -> cells.atomicFetchInc(target.index(i), target.pe(i));
            case INC -> noResult(i -> cells.atomicInc(target.index(i), target.pe(i)));
            case FETCH_ADD -> i -> cells.atomicFetchAdd(target.index(i), OPERAND, target.pe(i));
            case ADD -> noResult(i -> cells.atomicAdd(target.index(i), OPERAND, target.pe(i)));
            case FETCH_AND -> i -> cells.atomicFetchAnd(target.index(i), OPERAND, target.pe(i));
            case AND -> noResult(i -> cells.atomicAnd(target.index(i), OPERAND, target.pe(i)));
            case FETCH_OR -> i -> cells.atomicFetchOr(target.index(i), OPERAND, target.pe(i));
            case OR -> noResult(i -> cells.atomicOr(target.index(i), OPERAND, target.pe(i)));
            case FETCH_XOR -> i -> cells.atomicFetchXor(target.index(i), OPERAND, target.pe(i));
            case XOR -> noResult(i -> cells.atomicXor(target.index(i), OPERAND, target.pe(i)));
            case FETCH_NBI -> noResult(i -> cells.atomicFetchNbi(target.index(i), old, target.index(i), target.pe(i)));
            case COMPARE_SWAP_NBI ->
                noResult(i ->
                        cells.atomicCompareSwapNbi(target.index(i), START, START, old, target.index(i), target.pe(i)));
            case SWAP_NBI ->
                noResult(i -> cells.atomicSwapNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            case FETCH_INC_NBI ->
                noResult(i -> cells.atomicFetchIncNbi(target.index(i), old, target.index(i), target.pe(i)));
            case FETCH_ADD_NBI ->
                noResult(i -> cells.atomicFetchAddNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            case FETCH_AND_NBI ->
                noResult(i -> cells.atomicFetchAndNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            case FETCH_OR_NBI ->
                noResult(i -> cells.atomicFetchOrNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            case FETCH_XOR_NBI ->
                noResult(i -> cells.atomicFetchXorNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
        };
        return new AtomicCalls(call, () -> old[0]);
    }

    private static AtomicCalls of(AtomicKind atomic, SymmetricDoubleArray cells, AtomicTarget target) {
        double[] old = new double[(int) cells.length()];
        Operation call = switch (atomic) {
            case FETCH -> i -> (long) cells.atomicFetch(target.index(i), target.pe(i));
            case SET -> noResult(i -> cells.atomicSet(target.index(i), OPERAND, target.pe(i)));
            case SWAP -> i -> (long) cells.atomicSwap(target.index(i), OPERAND, target.pe(i));
            case FETCH_NBI -> noResult(i -> cells.atomicFetchNbi(target.index(i), old, target.index(i), target.pe(i)));
            case SWAP_NBI ->
                noResult(i -> cells.atomicSwapNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            default -> throw new IllegalArgumentException(atomic + " is not defined for double");
        };
        return new AtomicCalls(call, () -> (long) old[0]);
    }

    private static AtomicCalls of(AtomicKind atomic, SymmetricFloatArray cells, AtomicTarget target) {
        float[] old = new float[(int) cells.length()];
        Operation call = switch (atomic) {
            case FETCH -> i -> (long) cells.atomicFetch(target.index(i), target.pe(i));
            case SET -> noResult(i -> cells.atomicSet(target.index(i), OPERAND, target.pe(i)));
            case SWAP -> i -> (long) cells.atomicSwap(target.index(i), OPERAND, target.pe(i));
            case FETCH_NBI -> noResult(i -> cells.atomicFetchNbi(target.index(i), old, target.index(i), target.pe(i)));
            case SWAP_NBI ->
                noResult(i -> cells.atomicSwapNbi(target.index(i), OPERAND, old, target.index(i), target.pe(i)));
            default -> throw new IllegalArgumentException(atomic + " is not defined for float");
        };
        return new AtomicCalls(call, () -> (long) old[0]);
    }
}
