package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.SymmetricShortArray;
import io.jshmem.bench.harness.Operation;

/** Puts and gets of one element, for each type. */
final class ScalarCalls {
    /** What every put writes, and every get should find. */
    static final byte VALUE = 42;

    private ScalarCalls() {}

    /** Call {@code i} puts to element {@code i & mask}. */
    static Operation put(SymmetricArray<?, ?> array, int mask, int pe) {
        return switch (array) {
            case SymmetricByteArray bytes -> noResult(i -> bytes.put(i & mask, VALUE, pe));
            case SymmetricShortArray shorts -> noResult(i -> shorts.put(i & mask, VALUE, pe));
            case SymmetricIntArray ints -> noResult(i -> ints.put(i & mask, VALUE, pe));
            case SymmetricLongArray longs -> noResult(i -> longs.put(i & mask, VALUE, pe));
            case SymmetricFloatArray floats -> noResult(i -> floats.put(i & mask, VALUE, pe));
            case SymmetricDoubleArray doubles -> noResult(i -> doubles.put(i & mask, VALUE, pe));
        };
    }

    static Operation get(SymmetricArray<?, ?> array, int pe) {
        return switch (array) {
            case SymmetricByteArray bytes -> i -> bytes.get(0, pe);
            case SymmetricShortArray shorts -> i -> shorts.get(0, pe);
            case SymmetricIntArray ints -> i -> ints.get(0, pe);
            case SymmetricLongArray longs -> i -> longs.get(0, pe);
            case SymmetricFloatArray floats -> i -> (long) floats.get(0, pe);
            case SymmetricDoubleArray doubles -> i -> (long) doubles.get(0, pe);
        };
    }
}
