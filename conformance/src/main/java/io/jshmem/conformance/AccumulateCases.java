package io.jshmem.conformance;

import io.jshmem.ElementType;
import io.jshmem.Patch;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.layout.Layout;
import io.jshmem.layout.Layouts;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Accumulates on ranges, their atomicity with the other accumulates, and reductions by code that knows no element type. */
final class AccumulateCases extends CaseGroup {
    private static final int LENGTH = 37;

    /** More bytes than are combined in one hold of the lock. */
    private static final int CONTENDED = 9000;

    AccumulateCases() {
        addForEachType("accumulate.operators", AccumulateCases::operators);
        add("accumulate.contended", AccumulateCases::contended);
        addForEachType("accumulate.generic", AccumulateCases::generic);
        add("accumulate.refusals", AccumulateCases::refusals);
    }

    private static List<ReduceOp> operatorsOf(ArrayKind<?, ?> kind) {
        return Stream.of(ReduceOp.values())
                .filter(op -> op != ReduceOp.COMPLEX_PROD && ReductionModel.isDefined(kind, op))
                .toList();
    }

    /** All PEs at once combine into the last one, each operator and form of the source in a slice of its own. */
    private static <A extends SymmetricArray<A, J>, J> void operators(CasePe pe, ArrayKind<A, J> kind) {
        List<ReduceOp> ops = operatorsOf(kind);
        A array = pe.allocate(kind, 3L * LENGTH * ops.size());
        A source = pe.allocate(kind, LENGTH);
        for (int i = 0; i < ops.size(); i++) {
            array.slice(3L * LENGTH * i, 3 * LENGTH).fillIdentity(ops.get(i));
        }
        pe.barrier();
        for (int i = 0; i < ops.size(); i++) {
            ReduceOp op = ops.get(i);
            J values = kind.arrayOf(ReductionModel.source(kind, op, LENGTH, pe.me));
            source.setLocal(0, values, 0, LENGTH);
            array.accumulate(op, 3L * LENGTH * i, values, 0, LENGTH, pe.n - 1);
            array.accumulate(op, 3L * LENGTH * i + LENGTH, source, 0L, LENGTH, pe.n - 1);
            array.accumulate(op, 3L * LENGTH * i + 2 * LENGTH, kind.asSegment().apply(values), pe.n - 1);
        }
        pe.barrier();
        for (int slice = 0; pe.me == pe.n - 1 && slice < 3 * ops.size(); slice++) {
            ReduceOp op = ops.get(slice / 3);
            Expect.equal(
                    ReductionModel.result(kind, op, LENGTH, pe.n, 0),
                    kind.read(array.slice((long) slice * LENGTH, LENGTH).localSegment()),
                    op + " of " + kind + " in form " + slice % 3);
        }
    }

    /** Two threads of every PE add 1 to the same elements of PE 0, in every way that there is. */
    private static void contended(CasePe pe) throws InterruptedException, ExecutionException {
        SymmetricDoubleArray array = pe.allocate(ArrayKind.DOUBLE, CONTENDED);
        double[] ones = new double[CONTENDED];
        Arrays.fill(ones, 1);
        long[] indices = LongStream.range(0, CONTENDED).toArray();
        Patch patch = new Patch(ElementType.DOUBLE)
                .set(new long[] {CONTENDED / 100, 100}, new long[] {100, 1}, new long[] {1, CONTENDED / 100});
        Layout forwards = Layout.contiguous(CONTENDED, Layout.DOUBLE);
        Layout backwards = Layout.vector(10, CONTENDED / 10, -CONTENDED / 10, Layout.DOUBLE);
        int rounds = pe.rounds(100);
        CasePe.inThreads(2, thread -> {
            for (int round = 0; round < rounds; round++) {
                switch ((round + thread + pe.me) % 4) {
                    case 0 -> array.accumulate(ReduceOp.SUM, 0, ones, 0, CONTENDED, 0);
                    case 1 -> array.accumulate(ReduceOp.SUM, indices, ones, 0);
                    case 2 -> patch.accumulate(ReduceOp.SUM, array, 0, ones, 0, 0);
                    default ->
                        Layouts.accumulate(ReduceOp.SUM, array, CONTENDED / 10 * 9, backwards, ones, 0, forwards, 0);
                }
            }
        });
        pe.barrier();
        long[] expected = new long[CONTENDED];
        Arrays.fill(expected, ArrayKind.DOUBLE.bitsOf(pe.me == 0 ? 2.0 * rounds * pe.n : 0));
        Expect.equal(expected, ArrayKind.DOUBLE.read(array.localSegment()), "the bits of the sums");
    }

    private static <A extends SymmetricArray<A, J>, J> void generic(CasePe pe, ArrayKind<A, J> kind) {
        A array = pe.allocate(kind, LENGTH);
        ElementType type = array.elementType();
        Expect.equal(kind.name() + kind.width(), type.toString() + type.byteSize(), "the type and its size");
        Expect.equal(5, kind.elements(array.newArray(5)).length, "the length of a new Java array");
        SymmetricArray<?, ?> untyped = pe.heap.allocate(type, 2);
        Expect.equal(
                List.of(array.getClass(), 2L), List.of(untyped.getClass(), untyped.length()), "an allocated array");
        pe.heap.free(untyped);
        A result = pe.heap.allocateLike(array, 1);
        for (ReduceOp op : operatorsOf(kind)) {
            long[] values = ReductionModel.source(kind, op, LENGTH, pe.me);
            kind.write(array.localSegment(), values);
            result.fillIdentity(op);
            array.reduceLocal(op, 1, 9, result);
            array.reduceLocal(op, 10, LENGTH - 11, result);
            long[] expected = ReductionModel.identity(kind, op, 1);
            for (int i = 1; i < LENGTH - 1; i++) {
                ReductionModel.combine(kind, op, expected, new long[] {values[i]});
            }
            Expect.equal(expected, kind.elements(result.toArray()), "a local " + op + " of " + kind);
        }
        pe.heap.free(result);
    }

    private static void refusals(CasePe pe) {
        SymmetricDoubleArray array = pe.allocate(ArrayKind.DOUBLE, 2);
        double[] ones = {1, 1};
        for (ReduceOp op : List.of(ReduceOp.XOR, ReduceOp.COMPLEX_PROD)) {
            Expect.illegalArgument(() -> array.accumulate(op, 0, ones, 0, 2, pe.next), op);
            Expect.illegalArgument(() -> array.fillIdentity(op), op);
            Expect.illegalArgument(() -> array.reduceLocal(op, 0, 2, array), op);
        }
        Expect.outOfBounds(() -> array.accumulate(ReduceOp.SUM, 1, ones, 0, 2, pe.next), 2);
        Expect.outOfBounds(() -> array.accumulate(ReduceOp.SUM, 0, ones, 1, 2, pe.next), 2);
        Expect.illegalArgument(() -> array.accumulate(ReduceOp.SUM, 0, ones, 0, 0, pe.n), pe.n);
        pe.barrier();
        Expect.equal(new long[2], ArrayKind.DOUBLE.read(array.localSegment()), "an array after refused calls");
    }
}
