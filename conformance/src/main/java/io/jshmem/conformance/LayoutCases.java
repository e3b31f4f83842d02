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

/** Puts and gets with a layout on each side. */
final class LayoutCases extends CaseGroup {
    private static final int SHORT_COUNT = 60;

    /** More than fits in the bounce buffer between two different layouts. */
    private static final int LONG_COUNT = 2400;

    /** A layout of longs, its origin, and the index of each long by a formula of its own. */
    private record Shape(String name, Layout layout, int origin, IntUnaryOperator index) {}

    LayoutCases() {
        add("layout.pairs", LayoutCases::pairs);
        add("layout.operands", LayoutCases::operands);
        add("layout.refusals", LayoutCases::refusals);
    }

    private static List<Shape> shapes(int count) {
        Layout fields = Layout.indexed(new long[] {2, 1}, new long[] {0, 3}, Layout.LONG);
        int half = count / 2;
        return List.of(
                new Shape("contiguous", Layout.contiguous(count, Layout.LONG), 5, i -> 5 + i),
                new Shape("column", Layout.vector(count, 1, 3, Layout.LONG), 1, i -> 1 + 3 * i),
                new Shape(
                        "backwards",
                        Layout.vector(count / 10, 10, -15, Layout.LONG),
                        2 * count,
                        i -> 2 * count - i / 10 * 15 + i % 10),
                new Shape(
                        "records",
                        Layout.contiguous(count / 3, Layout.resized(fields, 0, 5 * Long.BYTES)),
                        0,
                        i -> i / 3 * 5 + (i % 3 == 2 ? 3 : i % 3)),
                new Shape(
                        "indexed",
                        Layout.indexed(new long[] {half, 1, half - 1}, new long[] {count, 0, 7}, Layout.LONG),
                        0,
                        i -> i < half ? count + i : i == half ? 0 : i - half + 6));
    }

    private static void pairs(CasePe pe) {
        SymmetricLongArray array = pe.longs(4 * LONG_COUNT);
        List<Shape> shapes = shapes(SHORT_COUNT);
        for (Shape remote : shapes) {
            for (Shape local : shapes) {
                putAndGet(pe, array.slice(0, 4 * SHORT_COUNT), remote, local);
            }
        }
        putAndGet(pe, array, shapes(LONG_COUNT).get(4), shapes(LONG_COUNT).get(3));
    }

    private static void putAndGet(CasePe pe, SymmetricLongArray array, Shape remote, Shape local) {
        String what = remote.name + " with " + local.name;
        int length = (int) array.length();
        array.setLocal(0, new long[length], 0, length);
        pe.barrier();
        Layouts.put(array, remote.origin, remote.layout, values(pe.me, length), local.origin, local.layout, pe.next);
        pe.barrier();
        Expect.equal(moved(values(pe.previous, length), local, remote), array.toArray(), "put of " + what);
        long[] back = new long[length];
        Layouts.get(array, remote.origin, remote.layout, back, local.origin, local.layout, pe.next);
        Expect.equal(moved(values(pe.me, length), local, local), back, "get of " + what);
        pe.barrier();
    }

    private static long[] values(int pe, int length) {
        return Bytes.random(pe).longs(length).toArray();
    }

    private static long[] moved(long[] values, Shape from, Shape to) {
        long[] expected = new long[values.length];
        for (int i = 0; i < from.layout.size() / Long.BYTES; i++) {
            expected[to.index.applyAsInt(i)] = values[from.index.applyAsInt(i)];
        }
        return expected;
    }

    /** Symmetric and segment operands, on the context of a reversed team. */
    private static void operands(CasePe pe) {
        SymmetricLongArray array = pe.longs(4);
        SymmetricLongArray source = pe.longs(2);
        source.setLocal(0, new long[] {pe.me + 10, pe.me + 20}, 0, 2);
        Layout apart = Layout.vector(2, 1, 2, Layout.LONG);
        Layout together = Layout.contiguous(2, Layout.LONG);
        Team reversed = CaseTeams.reversed(pe.world);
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

    private static void refusals(CasePe pe) {
        SymmetricLongArray array = pe.longs(4);
        long[] local = new long[4];
        Arrays.fill(local, 7);
        Layout two = Layout.contiguous(2, Layout.LONG);
        Layout wide = Layout.indexed(new long[] {1, 1}, new long[] {0, 4}, Layout.LONG);
        Layout none = Layout.contiguous(0, Layout.LONG);
        Expect.outOfBounds(() -> Layouts.put(array, wide, local, two, pe.next), 40, 32);
        Expect.outOfBounds(() -> Layouts.get(array, two, local, wide, pe.next), 40, 32);
        Expect.outOfBounds(() -> Layouts.put(array, 3, two, local, 0, two, pe.next), 24);
        Expect.illegalArgument(() -> Layouts.put(array, two, local, Layout.LONG, 0), 16, 8);
        Expect.illegalArgument(() -> Layouts.put(array, none, local, none, pe.n), pe.n);
        Layouts.put(array, none, local, none, pe.next);
        pe.barrier();
        Expect.equal(new long[4], array.toArray(), "the array after refused puts");
        Expect.equal(new long[] {7, 7, 7, 7}, local, "the local array after a refused get");
    }
}
