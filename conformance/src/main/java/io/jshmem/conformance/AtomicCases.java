package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.LongBinaryOperator;
import java.util.regex.Pattern;

/** Each atomic operation on each type that has it, alone and contended. */
final class AtomicCases extends CaseGroup {

    /** Holds what the compare-and-swap cases expect, so that they succeed on it and fail on the others. */
    private static final long EXPECTED = -2;

    private static final long[] OLD = {0, -1, EXPECTED, Integer.MAX_VALUE, Long.MAX_VALUE, 0x1234_5678_FFFF_FFFEL};
    private static final long OPERAND = 0x8765_4321_9ABC_DEF1L;

    /** Each routine has a model, which gives the new value from the old one and the operand. */
    AtomicCases() {
        addIntegers("set", (_, operand) -> operand);
        addFetching("fetch", (old, _) -> old);
        addFetching("swap", (_, operand) -> operand);
        addFetching("compare_swap", (old, operand) -> old == EXPECTED ? operand : old);
        addUpdating("inc", (old, _) -> old + 1);
        addUpdating("add", Long::sum);
        addUpdating("and", (old, operand) -> old & operand);
        addUpdating("or", (old, operand) -> old | operand);
        addUpdating("xor", (old, operand) -> old ^ operand);
        add("atomic.floatingBits", AtomicCases::floatingBits);
        add("atomic.floatingAdd", AtomicCases::floatingAdd);
        add("atomic.contendedAdds", AtomicCases::contendedAdds);
        add("atomic.ticketsAreUnique", AtomicCases::tickets);
        add("atomic.compareSwapLoop", AtomicCases::compareSwapLoop);
    }

    /** Adds the cases of a routine that returns the old value: blocking and nonblocking. */
    private void addFetching(String routine, LongBinaryOperator model) {
        addIntegers(routine, model);
        addIntegers(routine + "_nbi", model);
    }

    /** Adds the cases of a routine that returns nothing, and of its two fetching forms. */
    private void addUpdating(String routine, LongBinaryOperator model) {
        addIntegers(routine, model);
        addFetching("fetch_" + routine, model);
    }

    private void addIntegers(String routine, LongBinaryOperator model) {
        Case.Body body = pe -> {
            check(pe, ArrayKind.INT, routine, OLD, OPERAND, model);
            check(pe, ArrayKind.LONG, routine, OLD, OPERAND, model);
        };
        add("atomic." + routine, body, "shmem_atomic_" + routine);
    }

    /** Applies the operation to every second element on the next PE; those between must not change. */
    private static <A extends SymmetricArray<A, J>, J> void check(
            CasePe pe, ArrayKind<A, J> kind, String routine, long[] olds, long operand, LongBinaryOperator model) {
        long[] before = new long[2 * olds.length + 1];
        Arrays.setAll(before, i -> kind.narrow(i % 2 == 1 ? olds[i / 2] : 77));
        A array = pe.allocate(kind, before.length);
        kind.write(array.localSegment(), before);
        J fetched = kind.newArray().apply(before.length);
        long[] after = before.clone();
        long[] returned = new long[before.length];
        pe.barrier();
        for (int i = 1; i < before.length; i += 2) {
            call(kind, array, routine, i, operand, fetched, pe.next);
            after[i] = kind.narrow(model.applyAsLong(before[i], operand));
            returned[i] = routine.contains("fetch") || routine.contains("swap") ? before[i] : 0;
        }
        pe.shmem.quiet();
        Expect.equal(returned, kind.elements(fetched), kind + " " + routine + ", the old values");
        pe.shmem.syncAll();
        Expect.equal(after, kind.read(array.localSegment()), kind + " " + routine + ", the new values");
    }

    /** Calls the method for a routine, such as {@code atomicFetchAddNbi} for {@code fetch_add_nbi}, on element {@code i}. */
    private static <J> void call(
            ArrayKind<?, J> kind, Object array, String routine, int i, long operand, J fetched, int pe) {
        List<Object> arguments = new ArrayList<>(List.of((long) i));
        if (routine.startsWith("compare")) {
            arguments.add(kind.box(EXPECTED));
        }
        if (!routine.matches("fetch(_nbi)?|.*inc.*")) {
            arguments.add(kind.box(operand));
        }
        if (routine.endsWith("_nbi")) {
            arguments.addAll(List.of(fetched, i));
        }
        arguments.add(pe);
        String method = Pattern.compile("_(.)")
                .matcher("atomic_" + routine)
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
        Object old = Overloads.call(array, method, arguments.toArray());
        if (old != null) {
            Array.set(fetched, i, old);
        }
    }

    /** NaN payloads and the sign of zero survive. */
    private static void floatingBits(CasePe pe) {
        long[] floats = {0x7FC0_1234, 0x8000_0000, 1, 0xFF80_0000};
        long[] doubles = {0x7FF8_0000_0000_1234L, Long.MIN_VALUE, 1, 0xFFF0_0000_0000_0000L};
        for (String routine : List.of("fetch", "fetch_nbi", "set", "swap", "swap_nbi")) {
            LongBinaryOperator model = (old, operand) -> routine.startsWith("fetch") ? old : operand;
            check(pe, ArrayKind.FLOAT, routine, floats, 0xFFC0_0042, model);
            check(pe, ArrayKind.DOUBLE, routine, doubles, 0xFFF8_0000_0000_0042L, model);
        }
    }

    private static void floatingAdd(CasePe pe) {
        for (ArrayKind<?, ?> kind : List.of(ArrayKind.FLOAT, ArrayKind.DOUBLE)) {
            long[] olds = {kind.bitsOf(-0.0), kind.bitsOf(-1.5), kind.bitsOf(Double.NaN), kind.bitsOf(1e30)};
            for (String routine : List.of("add", "fetch_add", "fetch_add_nbi")) {
                check(pe, kind, routine, olds, kind.bitsOf(0.25), (old, _) -> kind.bitsOf(kind.valueOf(old) + 0.25));
            }
        }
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
