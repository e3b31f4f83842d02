package io.jshmem.conformance;

import io.jshmem.LocalBytes;
import io.jshmem.LocalDoubles;
import io.jshmem.LocalFloats;
import io.jshmem.LocalInts;
import io.jshmem.LocalLongs;
import io.jshmem.LocalShorts;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.SymmetricShortArray;
import java.util.Arrays;

/** The plain views of a PE's own copy. */
final class LocalViewCases extends CaseGroup {
    LocalViewCases() {
        add("local.types", LocalViewCases::types);
        add("local.ordering", LocalViewCases::ordering);
        add("local.misuse", LocalViewCases::misuse);
    }

    private static void types(CasePe pe) {
        SymmetricByteArray bytes = pe.allocate(ArrayKind.BYTE, 6);
        LocalBytes localBytes = bytes.slice(1, 4).local();
        localBytes.set(0, (byte) 1);
        localBytes.set(3L, (byte) -2);
        localBytes.add(0, localBytes.get(3L));
        localBytes.add(3L, localBytes.get(0));
        Expect.that(Arrays.equals(new byte[] {0, -1, 0, 0, -3, 0}, bytes.toArray()), "the bytes");

        SymmetricShortArray shorts = pe.allocate(ArrayKind.SHORT, 6);
        LocalShorts localShorts = shorts.slice(1, 4).local();
        localShorts.set(0, (short) 1);
        localShorts.set(3L, (short) -2);
        localShorts.add(0, localShorts.get(3L));
        localShorts.add(3L, localShorts.get(0));
        Expect.that(Arrays.equals(new short[] {0, -1, 0, 0, -3, 0}, shorts.toArray()), "the shorts");

        SymmetricIntArray ints = pe.allocate(ArrayKind.INT, 6);
        LocalInts localInts = ints.slice(1, 4).local();
        localInts.set(0, 1);
        localInts.set(3L, -2);
        localInts.add(0, localInts.get(3L));
        localInts.add(3L, localInts.get(0));
        Expect.that(Arrays.equals(new int[] {0, -1, 0, 0, -3, 0}, ints.toArray()), "the ints");

        SymmetricLongArray longs = pe.allocate(ArrayKind.LONG, 6);
        LocalLongs localLongs = longs.slice(1, 4).local();
        localLongs.set(0, 1);
        localLongs.set(3L, -2);
        localLongs.add(0, localLongs.get(3L));
        localLongs.add(3L, localLongs.get(0));
        Expect.that(Arrays.equals(new long[] {0, -1, 0, 0, -3, 0}, longs.toArray()), "the longs");

        SymmetricFloatArray floats = pe.allocate(ArrayKind.FLOAT, 6);
        LocalFloats localFloats = floats.slice(1, 4).local();
        localFloats.set(0, 1);
        localFloats.set(3L, -2);
        localFloats.add(0, localFloats.get(3L));
        localFloats.add(3L, localFloats.get(0));
        Expect.that(Arrays.equals(new float[] {0, -1, 0, 0, -3, 0}, floats.toArray()), "the floats");

        SymmetricDoubleArray doubles = pe.allocate(ArrayKind.DOUBLE, 6);
        LocalDoubles localDoubles = doubles.slice(1, 4).local();
        localDoubles.set(0, 1);
        localDoubles.set(3L, -2);
        localDoubles.add(0, localDoubles.get(3L));
        localDoubles.add(3L, localDoubles.get(0));
        Expect.that(Arrays.equals(new double[] {0, -1, 0, 0, -3, 0}, doubles.toArray()), "the doubles");
    }

    /** The loops are long enough to be compiled, so a read that the compiler moved past a barrier would show. */
    private static void ordering(CasePe pe) {
        SymmetricLongArray cells = pe.longs(2000);
        LocalLongs local = cells.local();
        for (int round = 1; round <= pe.rounds(500); round++) {
            for (int i = 0; i < 1000; i++) {
                local.set(i, (long) round * i + pe.me);
            }
            cells.put(1000, cells, 0, 1000, pe.next);
            pe.barrier();
            long sum = 0;
            for (long i = 1000; i < local.length(); i++) {
                sum += local.get(i);
            }
            Expect.equal(499_500L * round + 1000L * pe.previous, sum, "the sum of what was put");
            pe.barrier();
        }
    }

    private static void misuse(CasePe pe) {
        SymmetricDoubleArray array = pe.heap.allocateDoubles(8);
        LocalDoubles local = array.slice(2, 4).local();
        Expect.outOfBounds(() -> local.get(4), 4);
        Expect.outOfBounds(() -> local.set(-1, 0), -1);
        // As a byte offset, this index would wrap around to element 0.
        Expect.outOfBounds(() -> local.add(1L << 61, 1), 1L << 61);
        pe.heap.free(array);
        Expect.illegalState(() -> local.get(0), "free");
        Expect.illegalState(() -> local.set(0L, 1), "free");
        Expect.illegalState(array::local, "free");
    }
}
