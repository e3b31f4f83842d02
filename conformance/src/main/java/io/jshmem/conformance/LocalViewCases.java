package io.jshmem.conformance;

import static io.jshmem.conformance.Overloads.call;
import static java.util.Objects.requireNonNull;

import io.jshmem.LocalDoubles;
import io.jshmem.LocalLongs;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricLongArray;

/** The plain views of a PE's own copy. */
final class LocalViewCases extends CaseGroup {
    LocalViewCases() {
        addForEachType("local.types", LocalViewCases::types);
        add("local.ordering", LocalViewCases::ordering);
        add("local.misuse", LocalViewCases::misuse);
    }

    /** Calls each method with an int index and with a long one. */
    private static <A extends SymmetricArray<A, J>, J> void types(CasePe pe, ArrayKind<A, J> kind) {
        A array = pe.allocate(kind, 6);
        Object local = requireNonNull(call(array.slice(1, 4), "local"));
        call(local, "set", 0, kind.number(1));
        call(local, "set", 3L, kind.number(-2));
        call(local, "add", 0, call(local, "get", 3L));
        call(local, "add", 3L, call(local, "get", 0));
        long[] expected = {0, kind.bitsOf(-1), 0, 0, kind.bitsOf(-3), 0};
        Expect.equal(expected, kind.elements(array.toArray()), "the " + kind + "s");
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
