package io.jshmem.conformance;

import io.jshmem.Context;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.layout.Layout;
import io.jshmem.layout.Layouts;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Puts and gets with a layout on each side. */
final class LayoutCases {
    private static final int COUNT = 2400;
    private static final int LENGTH = 4 * COUNT;

    /** A layout of {@link #COUNT} longs, its origin, and the index of each long by a formula of its own. */
    private record Shape(String name, Layout layout, int origin, IntUnaryOperator index) {}

    private LayoutCases() {}

    static List<Case> all() {
        return List.of(
                Case.of("layout.pairs", LayoutCases::pairs),
                Case.of("layout.operands", LayoutCases::operands),
                Case.of("layout.refusals", LayoutCases::refusals));
    }

    private static List<Shape> shapes() {
        Layout fields = Layout.indexed(new long[] {2, 1}, new long[] {0, 3}, Layout.LONG);
        long[] lengths = {COUNT - 100, 1, 99};
        return List.of(
                new Shape("contiguous", Layout.contiguous(COUNT, Layout.LONG), 5, i -> 5 + i),
                new Shape("column", Layout.vector(COUNT, 1, 3, Layout.LONG), 1, i -> 1 + 3 * i),
                new Shape(
                        "backwards",
                        Layout.vector(COUNT / 100, 100, -150, Layout.LONG),
                        2 * COUNT,
                        i -> 2 * COUNT - i / 100 * 150 + i % 100),
                new Shape(
                        "records",
                        Layout.contiguous(COUNT / 3, Layout.resized(fields, 0, 5 * Long.BYTES)),
                        0,
                        i -> i / 3 * 5 + (i % 3 == 2 ? 3 : i % 3)),
                new Shape(
                        "indexed",
                        Layout.indexed(lengths, new long[] {500, 0, 7}, Layout.LONG),
                        0,
                        i -> i < COUNT - 100 ? 500 + i : i == COUNT - 100 ? 0 : i - (COUNT - 99) + 7));
    }

    private static void pairs(Pe pe) {
        SymmetricLongArray array = pe.longs(LENGTH);
        for (Shape remote : shapes()) {
            for (Shape local : shapes()) {
                String what = remote.name + " with " + local.name;
                array.setLocal(0, new long[LENGTH], 0, LENGTH);
                pe.barrier();
                Layouts.put(array, remote.origin, remote.layout, values(pe.me), local.origin, local.layout, pe.next);
                pe.barrier();
                Expect.equal(moved(pe.previous, local, remote), array.toArray(), "put of " + what);
                long[] back = new long[LENGTH];
                Layouts.get(array, remote.origin, remote.layout, back, local.origin, local.layout, pe.next);
                Expect.equal(moved(pe.me, local, local), back, "get of " + what);
                pe.barrier();
            }
        }
    }

    private static long[] values(int pe) {
        return IntStream.range(0, LENGTH).mapToLong(i -> ((pe + 1L) << 40) + i).toArray();
    }

    private static long[] moved(int pe, Shape from, Shape to) {
        long[] values = values(pe);
        long[] expected = new long[LENGTH];
        for (int i = 0; i < COUNT; i++) {
            expected[to.index.applyAsInt(i)] = values[from.index.applyAsInt(i)];
        }
        return expected;
    }

    /** Symmetric and segment operands, on the context of a reversed team. */
    private static void operands(Pe pe) {
        SymmetricLongArray array = pe.longs(4);
        SymmetricLongArray source = pe.longs(2);
        source.setLocal(0, new long[] {pe.me + 10, pe.me + 20}, 0, 2);
        Layout apart = Layout.vector(2, 1, 2, Layout.LONG);
        Layout together = Layout.contiguous(2, Layout.LONG);
        Team reversed = pe.world.splitStrided(pe.n - 1, -1, pe.n).orElseThrow();
        Context context = reversed.createContext();
        Layouts.put(array.on(context), 1, apart, source, 0, together, pe.n - 1 - pe.next);
        context.quiet();
        pe.barrier();
        Expect.equal(new long[] {0, pe.previous + 10, 0, pe.previous + 20}, array.toArray(), "put on a team");
        long[] back = new long[3];
        Layouts.get(array.on(context), 1, apart, MemorySegment.ofArray(back), 1, together, pe.n - 1 - pe.next);
        Expect.equal(new long[] {0, pe.me + 10, pe.me + 20}, back, "get into a segment");
        reversed.destroy();
    }

    private static void refusals(Pe pe) {
        SymmetricLongArray array = pe.longs(4);
        long[] local = new long[4];
        Arrays.fill(local, 7);
        Layout two = Layout.contiguous(2, Layout.LONG);
        Layout wide = Layout.indexed(new long[] {1, 1}, new long[] {0, 4}, Layout.LONG);
        Layout none = Layout.contiguous(0, Layout.LONG);
        Expect.refused(IndexOutOfBoundsException.class, () -> Layouts.put(array, wide, local, two, pe.next), 40, 32);
        Expect.refused(IndexOutOfBoundsException.class, () -> Layouts.get(array, two, local, wide, pe.next), 40, 32);
        Expect.refused(IndexOutOfBoundsException.class, () -> Layouts.put(array, 3, two, local, 0, two, pe.next), 24);
        Expect.refused(IllegalArgumentException.class, () -> Layouts.put(array, two, local, Layout.LONG, 0), 16, 8);
        Expect.refused(IllegalArgumentException.class, () -> Layouts.put(array, none, local, none, pe.n), pe.n);
        Layouts.put(array, none, local, none, pe.next);
        pe.barrier();
        Expect.equal(new long[4], array.toArray(), "the array after refused puts");
        Expect.equal(new long[] {7, 7, 7, 7}, local, "the local array after a refused get");
    }
}
