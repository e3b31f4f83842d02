package io.jshmem.bench.routines;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.SymmetricShortArray;
import io.jshmem.bench.harness.Run;

/** Small whole numbers in this PE's copy of an array of any type, for setting up and for checking. */
final class LocalElements {
    private LocalElements() {}

    static void set(SymmetricArray<?, ?> array, long index, long value) {
        switch (array) {
            case SymmetricByteArray bytes -> bytes.setLocal(index, (byte) value);
            case SymmetricShortArray shorts -> shorts.setLocal(index, (short) value);
            case SymmetricIntArray ints -> ints.setLocal(index, (int) value);
            case SymmetricLongArray longs -> longs.setLocal(index, value);
            case SymmetricFloatArray floats -> floats.setLocal(index, (float) value);
            case SymmetricDoubleArray doubles -> doubles.setLocal(index, (double) value);
        }
    }

    static long get(SymmetricArray<?, ?> array, long index) {
        return switch (array) {
            case SymmetricByteArray bytes -> bytes.getLocal(index);
            case SymmetricShortArray shorts -> shorts.getLocal(index);
            case SymmetricIntArray ints -> ints.getLocal(index);
            case SymmetricLongArray longs -> longs.getLocal(index);
            case SymmetricFloatArray floats -> (long) floats.getLocal(index);
            case SymmetricDoubleArray doubles -> (long) doubles.getLocal(index);
        };
    }

    /** Fails the run unless an element is {@code expected}, wrapped around as the row's type would wrap it. */
    static void check(Run run, SymmetricArray<?, ?> array, long index, long expected) {
        int spare = Long.SIZE - Byte.SIZE * run.type().storage().width();
        long wrapped = expected << spare >> spare;
        long actual = get(array, index);
        if (actual != wrapped) {
            run.expect(wrapped, actual, "element " + index);
        }
    }
}
