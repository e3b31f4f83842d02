package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Each atomic operation on each type that has it, alone and contended. */
final class AtomicCases {
    /** Calls an operation on element {@code i}, and returns or stores the old value if it fetches one. */
    private interface Call<A, J> {
        void call(A array, int i, long operand, J fetched, int pe);
    }

    /** Holds what the compare-and-swap cases expect, so that they succeed on it and fail on the others. */
    private static final long EXPECTED = -2;

    private static final long[] OLD = {0, -1, EXPECTED, Integer.MAX_VALUE, Long.MAX_VALUE, 0x1234_5678_FFFF_FFFEL};
    private static final long OPERAND = 0x8765_4321_9ABC_DEF1L;

    private AtomicCases() {}

    static List<Case> all() {
        LongBinaryOperator keep = (old, v) -> old;
        LongBinaryOperator set = (old, v) -> v;
        LongBinaryOperator inc = (old, v) -> old + 1;
        LongBinaryOperator and = (old, v) -> old & v;
        LongBinaryOperator or = (old, v) -> old | v;
        LongBinaryOperator xor = (old, v) -> old ^ v;
        LongBinaryOperator compareSwap = (old, v) -> old == EXPECTED ? v : old;
        return List.of(
                integers(
                        "set",
                        set,
                        (a, i, v, out, p) -> a.atomicSet(i, (int) v, p),
                        (a, i, v, out, p) -> a.atomicSet(i, v, p)),
                integers("inc", inc, (a, i, v, out, p) -> a.atomicInc(i, p), (a, i, v, out, p) -> a.atomicInc(i, p)),
                integers(
                        "add",
                        Long::sum,
                        (a, i, v, out, p) -> a.atomicAdd(i, (int) v, p),
                        (a, i, v, out, p) -> a.atomicAdd(i, v, p)),
                integers(
                        "and",
                        and,
                        (a, i, v, out, p) -> a.atomicAnd(i, (int) v, p),
                        (a, i, v, out, p) -> a.atomicAnd(i, v, p)),
                integers(
                        "or",
                        or,
                        (a, i, v, out, p) -> a.atomicOr(i, (int) v, p),
                        (a, i, v, out, p) -> a.atomicOr(i, v, p)),
                integers(
                        "xor",
                        xor,
                        (a, i, v, out, p) -> a.atomicXor(i, (int) v, p),
                        (a, i, v, out, p) -> a.atomicXor(i, v, p)),
                integers(
                        "fetch",
                        keep,
                        (a, i, v, out, p) -> out[i] = a.atomicFetch(i, p),
                        (a, i, v, out, p) -> out[i] = a.atomicFetch(i, p)),
                integers(
                        "fetch_nbi",
                        keep,
                        (a, i, v, out, p) -> a.atomicFetchNbi(i, out, i, p),
                        (a, i, v, out, p) -> a.atomicFetchNbi(i, out, i, p)),
                integers(
                        "swap",
                        set,
                        (a, i, v, out, p) -> out[i] = a.atomicSwap(i, (int) v, p),
                        (a, i, v, out, p) -> out[i] = a.atomicSwap(i, v, p)),
                integers(
                        "swap_nbi",
                        set,
                        (a, i, v, out, p) -> a.atomicSwapNbi(i, (int) v, out, i, p),
                        (a, i, v, out, p) -> a.atomicSwapNbi(i, v, out, i, p)),
                integers(
                        "compare_swap",
                        compareSwap,
                        (a, i, v, out, p) -> out[i] = a.atomicCompareSwap(i, (int) EXPECTED, (int) v, p),
                        (a, i, v, out, p) -> out[i] = a.atomicCompareSwap(i, EXPECTED, v, p)),
                integers(
                        "compare_swap_nbi",
                        compareSwap,
                        (a, i, v, out, p) -> a.atomicCompareSwapNbi(i, (int) EXPECTED, (int) v, out, i, p),
                        (a, i, v, out, p) -> a.atomicCompareSwapNbi(i, EXPECTED, v, out, i, p)),
                integers(
                        "fetch_inc",
                        inc,
                        (a, i, v, out, p) -> out[i] = a.atomicFetchInc(i, p),
                        (a, i, v, out, p) -> out[i] = a.atomicFetchInc(i, p)),
                integers(
                        "fetch_inc_nbi",
                        inc,
                        (a, i, v, out, p) -> a.atomicFetchIncNbi(i, out, i, p),
                        (a, i, v, out, p) -> a.atomicFetchIncNbi(i, out, i, p)),
                integers(
                        "fetch_add",
                        Long::sum,
                        (a, i, v, out, p) -> out[i] = a.atomicFetchAdd(i, (int) v, p),
                        (a, i, v, out, p) -> out[i] = a.atomicFetchAdd(i, v, p)),
                integers(
                        "fetch_add_nbi",
                        Long::sum,
                        (a, i, v, out, p) -> a.atomicFetchAddNbi(i, (int) v, out, i, p),
                        (a, i, v, out, p) -> a.atomicFetchAddNbi(i, v, out, i, p)),
                integers(
                        "fetch_and",
                        and,
                        (a, i, v, out, p) -> out[i] = a.atomicFetchAnd(i, (int) v, p),
                        (a, i, v, out, p) -> out[i] = a.atomicFetchAnd(i, v, p)),
                integers(
                        "fetch_and_nbi",
                        and,
                        (a, i, v, out, p) -> a.atomicFetchAndNbi(i, (int) v, out, i, p),
                        (a, i, v, out, p) -> a.atomicFetchAndNbi(i, v, out, i, p)),
                integers(
                        "fetch_or",
                        or,
                        (a, i, v, out, p) -> out[i] = a.atomicFetchOr(i, (int) v, p),
                        (a, i, v, out, p) -> out[i] = a.atomicFetchOr(i, v, p)),
                integers(
                        "fetch_or_nbi",
                        or,
                        (a, i, v, out, p) -> a.atomicFetchOrNbi(i, (int) v, out, i, p),
                        (a, i, v, out, p) -> a.atomicFetchOrNbi(i, v, out, i, p)),
                integers(
                        "fetch_xor",
                        xor,
                        (a, i, v, out, p) -> out[i] = a.atomicFetchXor(i, (int) v, p),
                        (a, i, v, out, p) -> out[i] = a.atomicFetchXor(i, v, p)),
                integers(
                        "fetch_xor_nbi",
                        xor,
                        (a, i, v, out, p) -> a.atomicFetchXorNbi(i, (int) v, out, i, p),
                        (a, i, v, out, p) -> a.atomicFetchXorNbi(i, v, out, i, p)),
                Case.of("atomic.floatingBits", AtomicCases::floatingBits),
                Case.of("atomic.floatingAdd", AtomicCases::floatingAdd),
                Case.of("atomic.contendedAdds", AtomicCases::contendedAdds),
                Case.of("atomic.ticketsAreUnique", AtomicCases::tickets),
                Case.of("atomic.compareSwapLoop", AtomicCases::compareSwapLoop));
    }

    private static Case integers(
            String routine,
            LongBinaryOperator model,
            Call<SymmetricIntArray, int[]> onInts,
            Call<SymmetricLongArray, long[]> onLongs) {
        return Case.of(
                "atomic." + routine,
                pe -> {
                    check(pe, ArrayKind.INT, routine, OLD, OPERAND, model, onInts);
                    check(pe, ArrayKind.LONG, routine, OLD, OPERAND, model, onLongs);
                },
                "shmem_atomic_" + routine);
    }

    /** Applies the operation to every second element on the next PE; those between must not change. */
    private static <A extends SymmetricArray<A, J>, J> void check(
            CasePe pe,
            ArrayKind<A, J> kind,
            String routine,
            long[] olds,
            long operand,
            LongBinaryOperator model,
            Call<A, J> call) {
        long[] before = new long[2 * olds.length + 1];
        Arrays.setAll(before, i -> kind.narrow(i % 2 == 1 ? olds[i / 2] : 77));
        A array = pe.allocate(kind, before.length);
        kind.write(array.localSegment(), before);
        J fetched = kind.newArray().apply(before.length);
        long[] after = before.clone();
        long[] returned = new long[before.length];
        pe.barrier();
        for (int i = 1; i < before.length; i += 2) {
            call.call(array, i, operand, fetched, pe.next);
            after[i] = kind.narrow(model.applyAsLong(before[i], operand));
            returned[i] = routine.contains("fetch") || routine.contains("swap") ? before[i] : 0;
        }
        pe.shmem.quiet();
        Expect.equal(returned, kind.read(kind.asSegment().apply(fetched)), kind + " " + routine + ", the old values");
        pe.shmem.syncAll();
        Expect.equal(after, kind.read(array.localSegment()), kind + " " + routine + ", the new values");
    }

    /** NaN payloads and the sign of zero survive. */
    private static void floatingBits(CasePe pe) {
        long[] floats = {0x7FC0_1234, 0x8000_0000, 1, 0xFF80_0000};
        long[] doubles = {0x7FF8_0000_0000_1234L, Long.MIN_VALUE, 1, 0xFFF0_0000_0000_0000L};
        float f = Float.intBitsToFloat(0xFFC0_0042);
        double d = Double.longBitsToDouble(0xFFF8_0000_0000_0042L);
        long fBits = Float.floatToRawIntBits(f);
        long dBits = Double.doubleToRawLongBits(d);
        LongBinaryOperator keep = (old, v) -> old;
        LongBinaryOperator set = (old, v) -> v;
        check(pe, ArrayKind.FLOAT, "fetch", floats, 0, keep, (a, i, v, out, p) -> out[i] = a.atomicFetch(i, p));
        check(pe, ArrayKind.DOUBLE, "fetch", doubles, 0, keep, (a, i, v, out, p) -> out[i] = a.atomicFetch(i, p));
        check(pe, ArrayKind.FLOAT, "fetch_nbi", floats, 0, keep, (a, i, v, out, p) -> a.atomicFetchNbi(i, out, i, p));
        check(pe, ArrayKind.DOUBLE, "fetch_nbi", doubles, 0, keep, (a, i, v, out, p) -> a.atomicFetchNbi(i, out, i, p));
        check(pe, ArrayKind.FLOAT, "set", floats, fBits, set, (a, i, v, out, p) -> a.atomicSet(i, f, p));
        check(pe, ArrayKind.DOUBLE, "set", doubles, dBits, set, (a, i, v, out, p) -> a.atomicSet(i, d, p));
        check(pe, ArrayKind.FLOAT, "swap", floats, fBits, set, (a, i, v, out, p) -> out[i] = a.atomicSwap(i, f, p));
        check(pe, ArrayKind.DOUBLE, "swap", doubles, dBits, set, (a, i, v, out, p) -> out[i] = a.atomicSwap(i, d, p));
        check(
                pe,
                ArrayKind.FLOAT,
                "swap_nbi",
                floats,
                fBits,
                set,
                (a, i, v, out, p) -> a.atomicSwapNbi(i, f, out, i, p));
        check(
                pe,
                ArrayKind.DOUBLE,
                "swap_nbi",
                doubles,
                dBits,
                set,
                (a, i, v, out, p) -> a.atomicSwapNbi(i, d, out, i, p));
    }

    private static void floatingAdd(CasePe pe) {
        checkAdd(pe, ArrayKind.FLOAT, "add", (a, i, v, out, p) -> a.atomicAdd(i, 0.25f, p));
        checkAdd(pe, ArrayKind.DOUBLE, "add", (a, i, v, out, p) -> a.atomicAdd(i, 0.25, p));
        checkAdd(pe, ArrayKind.FLOAT, "fetch_add", (a, i, v, out, p) -> out[i] = a.atomicFetchAdd(i, 0.25f, p));
        checkAdd(pe, ArrayKind.DOUBLE, "fetch_add", (a, i, v, out, p) -> out[i] = a.atomicFetchAdd(i, 0.25, p));
        checkAdd(pe, ArrayKind.FLOAT, "fetch_add_nbi", (a, i, v, out, p) -> a.atomicFetchAddNbi(i, 0.25f, out, i, p));
        checkAdd(pe, ArrayKind.DOUBLE, "fetch_add_nbi", (a, i, v, out, p) -> a.atomicFetchAddNbi(i, 0.25, out, i, p));
    }

    private static <A extends SymmetricArray<A, J>, J> void checkAdd(
            CasePe pe, ArrayKind<A, J> kind, String routine, Call<A, J> call) {
        long[] olds = {kind.bitsOf(-0.0), kind.bitsOf(-1.5), kind.bitsOf(Double.NaN), kind.bitsOf(1e30)};
        check(pe, kind, routine, olds, 0, (old, v) -> kind.bitsOf(kind.valueOf(old) + 0.25), call);
    }

    /** The owner's own atomics, those of PEs that map its heap and those from the network exclude each other. */
    private static void contendedAdds(CasePe pe) {
        int adds = 20_000;
        SymmetricLongArray longs = pe.longs(1);
        SymmetricIntArray ints = pe.allocate(ArrayKind.INT, 2);
        SymmetricFloatArray floats = pe.allocate(ArrayKind.FLOAT, 1);
        SymmetricDoubleArray doubles = pe.allocate(ArrayKind.DOUBLE, 1);
        for (int i = 0; i < adds; i++) {
            longs.atomicAdd(0, 1L << 32, 0);
            ints.atomicInc(0, 0);
            ints.atomicAdd(1, -1, 0);
            floats.atomicAdd(0, 1, 0);
            doubles.atomicAdd(0, 1, 0);
        }
        pe.barrier();
        long total = (long) adds * pe.n;
        Expect.equal(total << 32, longs.atomicFetch(0, 0), "longs");
        Expect.equal(total, ints.atomicFetch(0, 0), "ints counted up");
        Expect.equal(-total, ints.atomicFetch(1, 0), "their neighbour, counted down");
        Expect.equal(total, (long) floats.atomicFetch(0, 0), "floats");
        Expect.equal(total, (long) doubles.atomicFetch(0, 0), "doubles");
    }

    private static void tickets(CasePe pe) {
        int each = pe.rounds(5000);
        SymmetricLongArray counter = pe.longs(1);
        SymmetricLongArray taken = pe.longs((long) each * pe.n);
        for (int i = 0; i < each; i++) {
            taken.atomicInc(counter.atomicFetchInc(0, pe.n - 1), 0);
        }
        pe.barrier();
        Expect.that(pe.me != 0 || taken.testAll(Cmp.EQ, 1), "each ticket was taken once");
    }

    private static void compareSwapLoop(CasePe pe) {
        int each = pe.rounds(1000);
        SymmetricIntArray counter = pe.allocate(ArrayKind.INT, 1);
        int guess = 0;
        for (int done = 0; done < each; ) {
            int seen = counter.atomicCompareSwap(0, guess, guess + 1, 0);
            done += seen == guess ? 1 : 0;
            guess = seen == guess ? guess + 1 : seen;
        }
        pe.barrier();
        Expect.equal((long) each * pe.n, counter.get(0, 0), "the count");
    }
}
