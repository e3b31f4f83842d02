package io.jshmem.conformance;

import static io.jshmem.conformance.Overloads.call;

import io.jshmem.Context;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Calls on many elements at once: indexed transfers, accumulation, fill, and locks; and atomic minima and maxima. */
final class IndexedCases extends CaseGroup {
    private static final List<ArrayKind<?, ?>> ATOMIC =
            List.of(ArrayKind.INT, ArrayKind.LONG, ArrayKind.FLOAT, ArrayKind.DOUBLE);
    private static final int LENGTH = 50;

    /** More indices than one message takes. */
    private static final int MANY = 5000;

    IndexedCases() {
        addOnReversed(
                "indexed.transfers", (pe, context) -> ArrayKind.ALL.forEach(kind -> transfers(pe, context, kind)));
        addOnReversed("indexed.accumulate", (pe, context) -> ATOMIC.forEach(kind -> accumulate(pe, context, kind)));
        addOnReversed("indexed.extremes", (pe, context) -> ATOMIC.forEach(kind -> extremes(pe, context, kind)));
        add("indexed.refusals", IndexedCases::refusals);
        addForEachType("indexed.fill", IndexedCases::fill);
        add("indexed.locks", IndexedCases::locks);
    }

    private static long[] indices(int count, int member) {
        return Bytes.random(count, member).longs(count, 0, LENGTH).toArray();
    }

    private static <A extends SymmetricArray<A, J>, J> void transfers(
            CasePe pe, Context context, ArrayKind<A, J> kind) {
        A whole = pe.allocate(kind, LENGTH + 2).on(context);
        A array = whole.slice(1, LENGTH);
        int me = context.team().myPe();
        int previous = (me + pe.n - 1) % pe.n;
        long[] expected = new long[LENGTH + 2];
        for (int count : new int[] {0, 7, MANY}) {
            long[] indices = indices(count, me);
            long[] values = ReductionModel.source(kind, ReduceOp.SUM, count, me);
            array.putIndexed(indices, kind.arrayOf(values), (me + 1) % pe.n);
            context.quiet();
            pe.barrier();
            long[] theirs = indices(count, previous);
            long[] written = ReductionModel.source(kind, ReduceOp.SUM, count, previous);
            for (int i = 0; i < count; i++) {
                expected[1 + (int) theirs[i]] = written[i];
            }
            Expect.equal(expected, kind.read(whole.localSegment()), "the last put to each element of " + kind);

            long[] last = new long[LENGTH];
            for (int i = 0; i < count; i++) {
                last[(int) indices[i]] = values[i];
            }
            J out = kind.newArray().apply(count);
            array.getIndexed(indices, out, (me + 1) % pe.n);
            Expect.equal(
                    LongStream.of(indices).map(index -> last[(int) index]).toArray(),
                    kind.elements(out),
                    "getIndexed of " + kind);
            pe.barrier();
        }
    }

    /** All PEs at once combine into one, each operator in a slice of its own. */
    private static <A extends SymmetricArray<A, J>, J> void accumulate(
            CasePe pe, Context context, ArrayKind<A, J> kind) {
        List<ReduceOp> ops = Arrays.stream(ReduceOp.values())
                .filter(op -> op != ReduceOp.COMPLEX_PROD && ReductionModel.isDefined(kind, op))
                .toList();
        A whole = pe.allocate(kind, (long) ops.size() * LENGTH).on(context);
        List<A> slices = ops.stream()
                .map(op -> whole.slice((long) ops.indexOf(op) * LENGTH, LENGTH))
                .toList();
        for (int i = 0; i < ops.size(); i++) {
            kind.write(slices.get(i).localSegment(), ReductionModel.identity(kind, ops.get(i), LENGTH));
        }
        pe.barrier();
        int me = context.team().myPe();
        for (int i = 0; i < ops.size(); i++) {
            ReduceOp op = ops.get(i);
            long[] indices = indices(count(op), me);
            J values = kind.arrayOf(ReductionModel.source(kind, op, count(op), me));
            call(slices.get(i), "accumulate", op, indices, values, 0);
        }
        context.quiet();
        pe.barrier();
        for (int i = 0; me == 0 && i < ops.size(); i++) {
            Expect.equal(
                    combined(kind, ops.get(i), pe.n),
                    kind.read(slices.get(i).localSegment()),
                    ops.get(i) + " of " + kind);
        }
    }

    /** Few factors keep a product exact. */
    private static int count(ReduceOp op) {
        return op == ReduceOp.PROD ? LENGTH : MANY;
    }

    private static long[] combined(ArrayKind<?, ?> kind, ReduceOp op, int members) {
        long[] expected = ReductionModel.identity(kind, op, LENGTH);
        for (int member = 0; member < members; member++) {
            long[] indices = indices(count(op), member);
            long[] values = ReductionModel.source(kind, op, count(op), member);
            for (int i = 0; i < indices.length; i++) {
                long[] element = {expected[(int) indices[i]]};
                ReductionModel.combine(kind, op, element, new long[] {values[i]});
                expected[(int) indices[i]] = element[0];
            }
        }
        return expected;
    }

    private static <A extends SymmetricArray<A, J>, J> void extremes(CasePe pe, Context context, ArrayKind<A, J> kind) {
        A array = pe.allocate(kind, 3).on(context);
        // The floating types get fractions, and longs get values that no int holds.
        double unit = kind.isFloating() ? 1.5 : kind.equals(ArrayKind.LONG) ? 0x1p40 : 1;
        call(array, "atomicMin", 0L, kind.number(-unit * (pe.me + 1)), 0);
        call(array, "atomicMax", 1L, kind.number(unit * (pe.me + 1)), 0);
        context.quiet();
        pe.barrier();
        Expect.equal(kind.bitsOf(-unit * pe.n), kind.get(array, 0, 0), "the least " + kind);
        Expect.equal(kind.bitsOf(unit * pe.n), kind.get(array, 1, 0), "the greatest " + kind);

        // Minima and maxima take turns, and each both keeps and replaces a value.
        double[] operands = {-0.0, -9, -3, -1, 1, 2, -1, kind.isFloating() ? Double.NaN : 4};
        double held = 0;
        for (int i = 0; i < operands.length; i++) {
            String method = i % 2 == 0 ? "atomicFetchMin" : "atomicFetchMax";
            Object old = call(array, method, 2L, kind.number(unit * operands[i]), pe.next);
            Expect.equal(kind.number(unit * held), old, method + " of " + kind);
            held = i % 2 == 0 ? Math.min(held, operands[i]) : Math.max(held, operands[i]);
        }
        Expect.equal(kind.number(unit * held), call(array, "get", 2L, pe.next), "the last " + kind);
    }

    private static void refusals(CasePe pe) {
        SymmetricLongArray array = pe.longs(4);
        SymmetricDoubleArray doubles = pe.allocate(ArrayKind.DOUBLE, 2);
        long[] ones = {1, 1};
        for (long outside : new long[] {-1, 4, Long.MIN_VALUE, Long.MAX_VALUE}) {
            long[] indices = {0, outside};
            Expect.outOfBounds(() -> array.putIndexed(indices, ones, pe.next), outside);
            Expect.outOfBounds(() -> array.getIndexed(indices, ones, pe.next), outside);
            Expect.outOfBounds(() -> array.accumulate(ReduceOp.SUM, indices, ones, pe.next), outside);
        }
        Expect.illegalArgument(() -> array.putIndexed(new long[3], ones, 0), "3 indices", "2 values");
        Expect.illegalArgument(() -> array.getIndexed(new long[0], new long[0], pe.n), pe.n);
        for (ReduceOp op : List.of(ReduceOp.XOR, ReduceOp.COMPLEX_PROD)) {
            Expect.illegalArgument(() -> doubles.accumulate(op, ones, new double[2], 0), op);
        }
        pe.barrier();
        Expect.equal(new long[4], array.toArray(), "an array after refused calls");
    }

    private static <A extends SymmetricArray<A, J>, J> void fill(CasePe pe, ArrayKind<A, J> kind) {
        long bits = kind.narrow(0x0123_4567_89AB_CDEFL);
        for (int length : new int[] {0, 1, 40_001}) {
            A array = pe.allocate(kind, length + 2L);
            call(array.slice(1, length), "fill", kind.box(bits));
            long[] expected = new long[length + 2];
            Arrays.fill(expected, 1, length + 1, bits);
            Expect.equal(expected, kind.read(array.localSegment()), "fill of " + kind);
        }
    }

    private static void locks(CasePe pe) {
        int rounds = pe.rounds(100);
        List<SymmetricLock> locks = pe.heap.allocateLocks(4);
        SymmetricLongArray counters = pe.longs(4);
        for (int i = 0; i < 4 * rounds; i++) {
            int index = (i + pe.me) % 4;
            locks.get(index).lock();
            LockCases.incrementAndUnlock(counters.slice(index, 1), 0, locks.get(index));
        }
        pe.barrier();
        for (int index = 0; index < 4; index++) {
            Expect.equal((long) rounds * pe.n, counters.get(index, 0), "a counter under its own lock");
        }
        Expect.illegalArgument(() -> pe.heap.freeLocks(locks.subList(0, 2)), "2 locks");
        pe.heap.freeLocks(locks);
        Expect.illegalState(locks.getLast()::lock, "freed");
    }
}
