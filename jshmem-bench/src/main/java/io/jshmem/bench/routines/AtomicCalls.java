package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;
import static io.jshmem.bench.routines.Atomic.OPERAND;
import static io.jshmem.bench.routines.Atomic.START;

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
    static AtomicCalls on(Atomic atomic, SymmetricArray<?, ?> cells, Aim aim) {
        return switch (cells) {
            case SymmetricLongArray longs -> of(atomic, longs, aim);
            case SymmetricIntArray ints -> of(atomic, ints, aim);
            case SymmetricDoubleArray doubles -> of(atomic, doubles, aim);
            case SymmetricFloatArray floats -> of(atomic, floats, aim);
            default -> throw new IllegalArgumentException("there are no atomics on a " + cells);
        };
    }

    private static AtomicCalls of(Atomic atomic, SymmetricLongArray cells, Aim aim) {
        long[] old = new long[(int) cells.length()];
        Operation call = switch (atomic) {
            case FETCH -> i -> cells.atomicFetch(aim.index(i), aim.pe(i));
            case SET -> noResult(i -> cells.atomicSet(aim.index(i), OPERAND, aim.pe(i)));
            case COMPARE_SWAP -> i -> cells.atomicCompareSwap(aim.index(i), START, START, aim.pe(i));
            case SWAP -> i -> cells.atomicSwap(aim.index(i), OPERAND, aim.pe(i));
            case FETCH_INC -> i -> cells.atomicFetchInc(aim.index(i), aim.pe(i));
            case INC -> noResult(i -> cells.atomicInc(aim.index(i), aim.pe(i)));
            case FETCH_ADD -> i -> cells.atomicFetchAdd(aim.index(i), OPERAND, aim.pe(i));
            case ADD -> noResult(i -> cells.atomicAdd(aim.index(i), OPERAND, aim.pe(i)));
            case FETCH_AND -> i -> cells.atomicFetchAnd(aim.index(i), OPERAND, aim.pe(i));
            case AND -> noResult(i -> cells.atomicAnd(aim.index(i), OPERAND, aim.pe(i)));
            case FETCH_OR -> i -> cells.atomicFetchOr(aim.index(i), OPERAND, aim.pe(i));
            case OR -> noResult(i -> cells.atomicOr(aim.index(i), OPERAND, aim.pe(i)));
            case FETCH_XOR -> i -> cells.atomicFetchXor(aim.index(i), OPERAND, aim.pe(i));
            case XOR -> noResult(i -> cells.atomicXor(aim.index(i), OPERAND, aim.pe(i)));
            case FETCH_NBI -> noResult(i -> cells.atomicFetchNbi(aim.index(i), old, aim.index(i), aim.pe(i)));
            case COMPARE_SWAP_NBI ->
                noResult(i -> cells.atomicCompareSwapNbi(aim.index(i), START, START, old, aim.index(i), aim.pe(i)));
            case SWAP_NBI -> noResult(i -> cells.atomicSwapNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            case FETCH_INC_NBI -> noResult(i -> cells.atomicFetchIncNbi(aim.index(i), old, aim.index(i), aim.pe(i)));
            case FETCH_ADD_NBI ->
                noResult(i -> cells.atomicFetchAddNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            case FETCH_AND_NBI ->
                noResult(i -> cells.atomicFetchAndNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            case FETCH_OR_NBI ->
                noResult(i -> cells.atomicFetchOrNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            case FETCH_XOR_NBI ->
                noResult(i -> cells.atomicFetchXorNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
        };
        return new AtomicCalls(call, () -> old[0]);
    }

    private static AtomicCalls of(Atomic atomic, SymmetricIntArray cells, Aim aim) {
        int[] old = new int[(int) cells.length()];
        Operation call = switch (atomic) {
            case FETCH -> i -> cells.atomicFetch(aim.index(i), aim.pe(i));
            case SET -> noResult(i -> cells.atomicSet(aim.index(i), OPERAND, aim.pe(i)));
            case COMPARE_SWAP -> i -> cells.atomicCompareSwap(aim.index(i), START, START, aim.pe(i));
            case SWAP -> i -> cells.atomicSwap(aim.index(i), OPERAND, aim.pe(i));
            case FETCH_INC -> i -> cells.atomicFetchInc(aim.index(i), aim.pe(i));
            case INC -> noResult(i -> cells.atomicInc(aim.index(i), aim.pe(i)));
            case FETCH_ADD -> i -> cells.atomicFetchAdd(aim.index(i), OPERAND, aim.pe(i));
            case ADD -> noResult(i -> cells.atomicAdd(aim.index(i), OPERAND, aim.pe(i)));
            case FETCH_AND -> i -> cells.atomicFetchAnd(aim.index(i), OPERAND, aim.pe(i));
            case AND -> noResult(i -> cells.atomicAnd(aim.index(i), OPERAND, aim.pe(i)));
            case FETCH_OR -> i -> cells.atomicFetchOr(aim.index(i), OPERAND, aim.pe(i));
            case OR -> noResult(i -> cells.atomicOr(aim.index(i), OPERAND, aim.pe(i)));
            case FETCH_XOR -> i -> cells.atomicFetchXor(aim.index(i), OPERAND, aim.pe(i));
            case XOR -> noResult(i -> cells.atomicXor(aim.index(i), OPERAND, aim.pe(i)));
            case FETCH_NBI -> noResult(i -> cells.atomicFetchNbi(aim.index(i), old, aim.index(i), aim.pe(i)));
            case COMPARE_SWAP_NBI ->
                noResult(i -> cells.atomicCompareSwapNbi(aim.index(i), START, START, old, aim.index(i), aim.pe(i)));
            case SWAP_NBI -> noResult(i -> cells.atomicSwapNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            case FETCH_INC_NBI -> noResult(i -> cells.atomicFetchIncNbi(aim.index(i), old, aim.index(i), aim.pe(i)));
            case FETCH_ADD_NBI ->
                noResult(i -> cells.atomicFetchAddNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            case FETCH_AND_NBI ->
                noResult(i -> cells.atomicFetchAndNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            case FETCH_OR_NBI ->
                noResult(i -> cells.atomicFetchOrNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            case FETCH_XOR_NBI ->
                noResult(i -> cells.atomicFetchXorNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
        };
        return new AtomicCalls(call, () -> old[0]);
    }

    private static AtomicCalls of(Atomic atomic, SymmetricDoubleArray cells, Aim aim) {
        double[] old = new double[(int) cells.length()];
        Operation call = switch (atomic) {
            case FETCH -> i -> (long) cells.atomicFetch(aim.index(i), aim.pe(i));
            case SET -> noResult(i -> cells.atomicSet(aim.index(i), OPERAND, aim.pe(i)));
            case SWAP -> i -> (long) cells.atomicSwap(aim.index(i), OPERAND, aim.pe(i));
            case FETCH_NBI -> noResult(i -> cells.atomicFetchNbi(aim.index(i), old, aim.index(i), aim.pe(i)));
            case SWAP_NBI -> noResult(i -> cells.atomicSwapNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            default -> throw new IllegalArgumentException(atomic + " is not defined for double");
        };
        return new AtomicCalls(call, () -> (long) old[0]);
    }

    private static AtomicCalls of(Atomic atomic, SymmetricFloatArray cells, Aim aim) {
        float[] old = new float[(int) cells.length()];
        Operation call = switch (atomic) {
            case FETCH -> i -> (long) cells.atomicFetch(aim.index(i), aim.pe(i));
            case SET -> noResult(i -> cells.atomicSet(aim.index(i), OPERAND, aim.pe(i)));
            case SWAP -> i -> (long) cells.atomicSwap(aim.index(i), OPERAND, aim.pe(i));
            case FETCH_NBI -> noResult(i -> cells.atomicFetchNbi(aim.index(i), old, aim.index(i), aim.pe(i)));
            case SWAP_NBI -> noResult(i -> cells.atomicSwapNbi(aim.index(i), OPERAND, old, aim.index(i), aim.pe(i)));
            default -> throw new IllegalArgumentException(atomic + " is not defined for float");
        };
        return new AtomicCalls(call, () -> (long) old[0]);
    }
}
