package io.jshmem.conformance;

import io.jshmem.Context;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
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
        addOnReversed("indexed.extremes", IndexedCases::extremes);
        add("indexed.refusals", IndexedCases::refusals);
        add("indexed.fill", IndexedCases::fill);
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
            Overloads.call(slices.get(i), "accumulate", op, indices, values, 0);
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

    private static void extremes(CasePe pe, Context context) {
        SymmetricIntArray ints = pe.allocate(ArrayKind.INT, 3).on(context);
        SymmetricLongArray longs = pe.allocate(ArrayKind.LONG, 3).on(context);
        SymmetricFloatArray floats = pe.allocate(ArrayKind.FLOAT, 3).on(context);
        SymmetricDoubleArray doubles = pe.allocate(ArrayKind.DOUBLE, 3).on(context);
        int value = pe.me + 1;
        ints.atomicMin(0, -value, 0);
        ints.atomicMax(1, value, 0);
        longs.atomicMin(0, -value * (1L << 40), 0);
        longs.atomicMax(1, value * (1L << 40), 0);
        floats.atomicMin(0, -value - 0.5f, 0);
        floats.atomicMax(1, value + 0.5f, 0);
        doubles.atomicMin(0, -value - 0.5, 0);
        doubles.atomicMax(1, value + 0.5, 0);
        context.quiet();
        pe.barrier();
        Expect.equal(List.of(-pe.n, pe.n), List.of(ints.get(0, 0), ints.get(1, 0)), "ints");
        Expect.equal(
                List.of(-pe.n * (1L << 40), pe.n * (1L << 40)), List.of(longs.get(0, 0), longs.get(1, 0)), "longs");
        Expect.equal(List.of(-pe.n - 0.5f, pe.n + 0.5f), List.of(floats.get(0, 0), floats.get(1, 0)), "floats");
        Expect.equal(List.of(-pe.n - 0.5, pe.n + 0.5), List.of(doubles.get(0, 0), doubles.get(1, 0)), "doubles");

        int to = pe.next;
        Expect.equal(
                List.of(0, -3, -3, 2),
                List.of(
                        ints.atomicFetchMin(2, -3, to),
                        ints.atomicFetchMin(2, 1, to),
                        ints.atomicFetchMax(2, 2, to),
                        ints.get(2, to)),
                "fetching ints");
        Expect.equal(
                List.of(0L, 4L, 4L, -1L),
                List.of(
                        longs.atomicFetchMax(2, 4, to),
                        longs.atomicFetchMax(2, -9, to),
                        longs.atomicFetchMin(2, -1, to),
                        longs.get(2, to)),
                "fetching longs");
        Expect.equal(
                List.of(0f, -0f, Float.NaN),
                List.of(floats.atomicFetchMin(2, -0f, to), floats.atomicFetchMax(2, Float.NaN, to), floats.get(2, to)),
                "fetching floats");
        Expect.equal(
                List.of(0.0, -2.5, -1.5),
                List.of(doubles.atomicFetchMin(2, -2.5, to), doubles.atomicFetchMax(2, -1.5, to), doubles.get(2, to)),
                "fetching doubles");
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

    private static void fill(CasePe pe) {
        for (int length : new int[] {0, 1, 40_001}) {
            filled(pe, ArrayKind.BYTE, length, -3, array -> array.fill((byte) -3));
            filled(pe, ArrayKind.SHORT, length, -300, array -> array.fill((short) -300));
            filled(pe, ArrayKind.INT, length, -70_000, array -> array.fill(-70_000));
            filled(pe, ArrayKind.LONG, length, 1L << 40, array -> array.fill(1L << 40));
            filled(pe, ArrayKind.FLOAT, length, ArrayKind.FLOAT.bitsOf(-1.5), array -> array.fill(-1.5f));
            filled(pe, ArrayKind.DOUBLE, length, ArrayKind.DOUBLE.bitsOf(0.1), array -> array.fill(0.1));
        }
    }

    private static <A extends SymmetricArray<A, J>, J> void filled(
            CasePe pe, ArrayKind<A, J> kind, int length, long bits, Consumer<A> fill) {
        A array = pe.allocate(kind, length + 2L);
        fill.accept(array.slice(1, length));
        long[] expected = new long[length + 2];
        Arrays.fill(expected, 1, length + 1, bits);
        Expect.equal(expected, kind.read(array.localSegment()), "fill of " + kind);
    }

    private static void locks(CasePe pe) {
        int rounds = pe.rounds(100);
        List<SymmetricLock> locks = pe.heap.allocateLocks(4);
        SymmetricLongArray counters = pe.longs(4);
        for (int i = 0; i < 4 * rounds; i++) {
            int index = (i + pe.me) % 4;
            locks.get(index).lock();
            try {
                counters.put(index, counters.get(index, 0) + 1, 0);
            } finally {
                locks.get(index).unlock();
            }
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
