package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.ElementType;
import io.jshmem.Patch;
import io.jshmem.ReduceOp;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.layout.Layout;
import io.jshmem.layout.Layouts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Transfers of boxes with several dimensions, each described both as a patch and as a pair of layouts. */
final class PatchCases extends CaseGroup {
    private static final List<String> TRANSFERS =
            List.of("put", "putNbi", "putSignal", "putSignalNbi", "accumulate", "get", "getNbi");

    /** The elements before a box and after it, which must not change. */
    private static final int MARGIN = 3;

    private static final List<Box> BOXES = List.of(
            new Box(new long[] {9}, new long[] {1}, new long[] {1}),
            new Box(new long[] {3, 0, 2}, new long[] {9, 3, 1}, new long[] {0, 0, 0}),
            new Box(new long[] {3, 4, 5}, new long[] {48, 8, 1}, new long[] {20, 5, 1}),
            new Box(new long[] {2, 3, 4}, new long[] {12, 4, 1}, new long[] {17, 5, 1}),
            new Box(new long[] {4, 3, 1}, new long[] {25, 5, 0}, new long[] {30, 6, -1}),
            new Box(new long[] {2, 2, 2, 2, 2, 2, 2}, new long[] {191, 95, 47, 23, 11, 5, 2}, new long[] {
                1, 2, 4, 8, 16, 32, 64
            }),
            new Box(new long[] {20, 2, 2}, new long[] {9, 3, 1}, new long[] {7, 4, 1}),
            new Box(new long[] {3, 70}, new long[] {71, 1}, new long[] {1, 3}));

    /** Too large for an inline message of longs, and for one tile of a transposition either way. */
    private static final List<Box> LARGE_BOXES = List.of(
            new Box(new long[] {3, 7, 403}, new long[] {2900, 405, 1}, new long[] {2821, 403, 1}),
            new Box(new long[] {70, 67}, new long[] {68, 1}, new long[] {1, 71}));

    @SuppressWarnings("ArrayRecordComponent") // Boxes are never compared or changed.
    private record Box(long[] counts, long[] strides, long[] localStrides) {
        /** Returns where the elements are, in row-major order. */
        int[] places(long[] side) {
            IntStream places = IntStream.of(MARGIN);
            for (int d = 0; d < counts.length; d++) {
                int count = (int) counts[d];
                int stride = (int) side[d];
                places = places.flatMap(first -> IntStream.range(0, count).map(i -> first + i * stride));
            }
            return places.toArray();
        }

        Layout layout(long[] side, int width) {
            Layout layout = Layout.contiguous(width, Layout.BYTE);
            for (int d = counts.length - 1; d >= 0; d--) {
                layout = Layout.hvector(counts[d], 1, side[d] * width, layout);
            }
            return layout;
        }
    }

    PatchCases() {
        addOnReversed(
                "patch.transfers",
                (pe, context) -> ArrayKind.ALL.forEach(kind -> transfers(pe, context, kind, BOXES, 2)));
        addOnReversed("patch.large", (pe, context) -> transfers(pe, context, ArrayKind.LONG, LARGE_BOXES, 1));
        add("patch.signal", PatchCases::signal);
        add("patch.refusals", PatchCases::refusals);
    }

    /** Makes each transfer in some of its six forms. Each type takes other forms and boxes, so that together they cover all. */
    private static <A extends SymmetricArray<A, J>, J> void transfers(
            CasePe pe, Context context, ArrayKind<A, J> kind, List<Box> boxes, int forms) {
        A array = pe.allocate(kind, 9000).on(context);
        A source = pe.allocate(kind, 9000);
        SymmetricLongArray signals = pe.longs(1).on(context);
        int to = (context.team().myPe() + 1) % pe.n;
        Patch patch = new Patch(array.elementType());
        int turn = ArrayKind.ALL.indexOf(kind);
        for (String transfer : TRANSFERS) {
            turn++;
            for (int i = 0; i < forms; i++) {
                int form = (turn + 3 * i) % 6;
                Box box = boxes.get((turn + i + 2 * ArrayKind.ALL.indexOf(kind)) % boxes.size());
                int[] remote = box.places(box.strides);
                int[] near = box.places(box.localStrides);
                int length = IntStream.concat(IntStream.of(remote), IntStream.of(near))
                                .max()
                                .orElse(0)
                        + 1
                        + MARGIN;
                long[] there = ReductionModel.source(kind, ReduceOp.SUM, length, pe.me, 1);
                long[] here = ReductionModel.source(kind, ReduceOp.SUM, length, pe.me, 2);
                array.put(0, kind.arrayOf(there), 0, length, to);
                signals.put(0, 1, to);
                context.quiet();
                try (Arena arena = Arena.ofConfined()) {
                    J javaArray = kind.newArray().apply(length);
                    List<Object> sides = List.of(
                            javaArray,
                            source,
                            arena.allocate((long) length * kind.width() + 1).asSlice(1));
                    Object local = sides.get(form % 3);
                    MemorySegment memory = local instanceof MemorySegment segment
                            ? segment
                            : local instanceof SymmetricArray
                                    ? source.slice(0, length).localSegment()
                                    : kind.asSegment().apply(javaArray);
                    kind.write(memory, here);
                    List<Object> arguments =
                            new ArrayList<>(transfer.equals("accumulate") ? List.of(ReduceOp.SUM) : List.of());
                    boolean asPatch = form < 3;
                    long index = MARGIN;
                    Object offset = Overloads.count(local, MARGIN);
                    arguments.addAll(
                            asPatch
                                    ? List.of(array, index, local, offset)
                                    : List.of(
                                            array,
                                            index,
                                            box.layout(box.strides, kind.width()),
                                            local,
                                            offset,
                                            box.layout(box.localStrides, kind.width())));

                    arguments.addAll(
                            transfer.contains("Signal")
                                    ? List.of(signals.signal(0), SignalOp.ADD, 4L, to)
                                    : List.of(to));
                    patch.set(box.counts, box.strides, box.localStrides);
                    Expect.equal(remote.length, patch.size(), "the size of a patch");
                    Overloads.call(asPatch ? patch : Layouts.class, transfer, arguments.toArray());
                    patch.set(new long[1], new long[1], new long[1]);
                    while (!transfer.equals("get") && !context.tryQuiet()) {
                        Thread.yield();
                    }
                    move(kind, transfer, there, remote, here, near);
                    String what = transfer + " of " + kind + " " + Arrays.toString(box.counts) + " in form " + form;
                    Expect.equal(here, kind.read(memory), "the local side of " + what);
                    array.get(0, javaArray, 0, length, to);
                    Expect.equal(there, kind.elements(javaArray), "the remote side of " + what);
                    Expect.equal(transfer.contains("Signal") ? 5 : 1, signals.get(0, to), "the signal after " + what);
                }
            }
        }
    }

    private static void move(
            ArrayKind<?, ?> kind, String transfer, long[] there, int[] remote, long[] here, int[] near) {
        long[] values = IntStream.of(near).mapToLong(at -> here[at]).toArray();
        if (transfer.equals("accumulate")) {
            ReductionModel.combine(
                    kind,
                    ReduceOp.SUM,
                    values,
                    IntStream.of(remote).mapToLong(at -> there[at]).toArray());
        }
        for (int i = 0; i < remote.length; i++) {
            if (transfer.startsWith("get")) {
                here[near[i]] = there[remote[i]];
            } else {
                there[remote[i]] = values[i];
            }
        }
    }

    /** The receiver reads as soon as it sees the signal, with no quiet by the sender. */
    private static void signal(CasePe pe) {
        SymmetricLongArray array = pe.longs(8000);
        Signal signal = pe.signal();
        long[] values = new long[4000];
        for (int round = 1; round <= 8; round++) {
            int rows = round <= 4 ? 2 : 1000;
            Arrays.fill(values, round);
            Patch patch = new Patch(ElementType.LONG).set(new long[] {rows, 4}, new long[] {8, 1}, new long[] {4, 1});
            Layout spread = Layout.subarray(new long[] {1000, 8}, new long[] {rows, 4}, new long[2], Layout.LONG);
            Layout packed = Layout.contiguous(4L * rows, Layout.LONG);
            switch (round % 4) {
                case 0 -> patch.putSignal(array, 0, values, 0, signal, SignalOp.SET, round, pe.next);
                case 1 -> patch.putSignalNbi(array, 0, values, 0, signal, SignalOp.ADD, 1, pe.next);
                case 2 -> Layouts.putSignal(array, 0, spread, values, 0, packed, signal, SignalOp.ADD, 1, pe.next);
                default ->
                    Layouts.putSignalNbi(array, 0, spread, values, 0, packed, signal, SignalOp.SET, round, pe.next);
            }
            signal.waitUntil(Cmp.EQ, round);
            Expect.equal(round, array.getLocal(0), "the first element");
            Expect.equal(round, array.getLocal(8L * rows - 5), "the last element");
            pe.barrier();
        }
    }

    private static void refusals(CasePe pe) {
        SymmetricLongArray array = pe.longs(8);
        Signal signal = pe.signal();
        long[] local = {7, 7, 7, 7};
        long[] two = {2, 2};
        long[] dense = {2, 1};
        Patch patch = new Patch(ElementType.LONG).set(two, new long[] {6, 1}, dense);
        Expect.illegalArgument(() -> patch.set(new long[8], new long[8], new long[8]), "8 counts", "1 to 7");
        Expect.illegalArgument(() -> patch.set(two, dense, new long[1]), "1 local strides");
        Expect.illegalArgument(() -> patch.set(new long[] {0, -1}, dense, dense), "[0, -1]");
        Expect.illegalArgument(() -> patch.set(two, dense, new long[] {2, 0}), "[2, 0]", "1 or more");
        Expect.illegalArgument(() -> patch.set(two, new long[] {1, 1}, dense), "[1, 1]", "one place");
        Expect.outOfBounds(() -> patch.set(new long[] {5, 2}, new long[] {1L << 62, 1}, dense), 1L << 62);
        Expect.outOfBounds(() -> patch.putSignal(array, 1, local, 0, signal, SignalOp.SET, 1, pe.next), 8);
        Expect.outOfBounds(() -> patch.get(array, 0, local, 1, pe.next), 4);
        Expect.outOfBounds(() -> patch.accumulate(ReduceOp.SUM, array, -1, local, 0, pe.next), -1);
        Expect.illegalArgument(() -> patch.put(array.asBytes(), 0, new byte[4], 0, pe.next), "4 longs", "byte");
        Expect.illegalArgument(() -> patch.putNbi(array, 0, local, 0, pe.n), pe.n);
        Expect.illegalArgument(
                () -> patch.getNbi(array, 0, MemorySegment.ofArray(local).asReadOnly(), 0, pe.next), "read-only");
        Layout halves = Layout.vector(2, 1, 2, Layout.INT);
        Expect.illegalArgument(
                () -> Layouts.accumulate(ReduceOp.SUM, array, 0, halves, local, 0, Layout.LONG, pe.next),
                "whole longs");
        pe.barrier();
        Expect.equal(new long[8], array.toArray(), "the array after refused puts");
        Expect.equal(0, signal.fetch(), "the signal after a refused put");
        Expect.equal(new long[] {7, 7, 7, 7}, local, "the local array after refused gets");
    }
}
