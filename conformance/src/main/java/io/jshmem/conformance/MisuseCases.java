package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.ReduceOp;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Calls that are undefined in C throw an exception that names the bad values, and change nothing. */
final class MisuseCases extends CaseGroup {

    MisuseCases() {
        add("misuse.pe", MisuseCases::badPe);
        add("misuse.index", MisuseCases::badIndex);
        addForEachType("misuse.range", MisuseCases::badRange);
        add("misuse.segments", MisuseCases::segments);
        add("misuse.afterFree", MisuseCases::afterFree);
        add("misuse.waits", MisuseCases::waits);
        add("misuse.collectives", MisuseCases::collectives);
    }

    /** Returns one call of each path to another PE, on one element of an array of four or more. */
    static List<Runnable> remoteCalls(SymmetricLongArray array, long index, int pe) {
        long[] local = {1};
        Signal signal = array.signal(3);
        return List.of(
                () -> array.put(index, 1, pe),
                () -> array.get(index, pe),
                () -> array.put(index, local, 0, 1, pe),
                () -> array.putNbi(index, MemorySegment.ofArray(local), pe),
                () -> array.get(index, local, 0, 1, pe),
                () -> array.getNbi(index, array, 2, 1, pe),
                () -> array.putStrided(index, 2, local, 0, 1, 1, pe),
                () -> array.getStrided(index, 2, local, 0, 1, 1, pe),
                () -> array.putSignal(index, local, 0, 1, signal, SignalOp.ADD, 1, pe),
                () -> array.putSignalNbi(index, local, 0, 1, signal, SignalOp.SET, 1, pe),
                () -> array.signal(index).add(1, pe),
                () -> array.atomicInc(index, pe),
                () -> array.atomicCompareSwap(index, 0, 1, pe),
                () -> array.atomicFetchIncNbi(index, local, 0, pe));
    }

    private static void expectUntouched(CasePe pe, SymmetricArray<?, ?> array) {
        pe.barrier();
        Expect.holds(new byte[(int) array.byteSize()], array, "the array after refused calls");
    }

    private static void badPe(CasePe pe) {
        SymmetricLongArray array = pe.longs(4);
        for (int bad : new int[] {-1, pe.n, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
            List<Runnable> calls = new ArrayList<>(remoteCalls(array, 0, bad));
            calls.add(() -> array.put(0, new long[0], 0, 0, bad));
            calls.add(() -> array.getStrided(0, 1, new long[0], 0, 1, 0, bad));
            calls.add(() -> array.segmentAt(bad));
            calls.add(() -> pe.shmem.peQuiet(bad));
            calls.add(() -> pe.shmem.hostName(bad));
            calls.add(() -> pe.world.broadcast(array, array, bad));
            calls.forEach(call -> Expect.illegalArgument(call, bad));
        }
        expectUntouched(pe, array);
    }

    private static void badIndex(CasePe pe) {
        SymmetricLongArray whole = pe.longs(12);
        SymmetricLongArray array = whole.slice(4, 4);
        for (long bad : new long[] {-1, 4, 1L << 32, 1L << 61, Long.MIN_VALUE, Long.MAX_VALUE}) {
            List<Runnable> calls = new ArrayList<>(remoteCalls(array, bad, pe.next));
            calls.add(() -> array.setLocal(bad, 1));
            calls.add(() -> array.waitUntil(bad, Cmp.EQ, 0));
            calls.add(() -> array.test(bad, Cmp.EQ, 0));
            calls.forEach(call -> Expect.outOfBounds(call, bad));
        }
        Expect.outOfBounds(() -> array.atomicFetchIncNbi(0, new long[2], 2, pe.next), 2);
        expectUntouched(pe, whole);
    }

    private static <A extends SymmetricArray<A, J>, J> void badRange(CasePe pe, ArrayKind<A, J> kind) {
        A array = pe.allocate(kind, 8);
        J local = kind.arrayOf(1, 1, 1, 1);
        int to = pe.next;
        List<Runnable> outside = List.of(
                () -> kind.put(array, 8, 1, to),
                () -> kind.get(array, -1, to),
                () -> array.put(5, local, 0, 4, to),
                () -> array.put(0, local, 1, 4, to),
                () -> array.put(0, local, -1, 1, to),
                () -> array.put(0, local, 0, -1, to),
                () -> array.get(0, local, 0, 5, to),
                () -> array.get(1, array, 0, Long.MAX_VALUE, to),
                () -> array.slice(7, 2),
                () -> array.setLocal(5, local, 0, 4),
                () -> array.putStrided(2, 2, local, 0, 1, 4, to),
                () -> array.putStrided(0, 1, local, 0, 2, 3, to),
                () -> array.putStrided(0, 1L << 62, array, 0, 1, 5, to),
                () -> array.getBlockStrided(0, 7, local, 0, 2, 2, 2, to));
        outside.forEach(call -> Expect.outOfBounds(call));
        Expect.illegalArgument(() -> array.putStrided(0, 0, local, 0, 1, 2, to), "stride 0");
        Expect.illegalArgument(() -> array.getStrided(4, 1, local, 3, -1, 2, to), "stride -1");
        Expect.illegalArgument(() -> array.putBlockStrided(0, 1, local, 0, 2, 2, 2, to), "stride 1");
        expectUntouched(pe, array);
    }

    private static void segments(CasePe pe) throws Exception {
        SymmetricLongArray array = pe.longs(4);
        Signal signal = array.signal(3);
        MemorySegment ragged = MemorySegment.ofArray(new byte[12]);
        MemorySegment readOnly = MemorySegment.ofArray(new long[1]).asReadOnly();
        Expect.illegalArgument(() -> array.put(0, ragged, pe.next), 12);
        Expect.illegalArgument(() -> array.getNbi(0, readOnly, pe.next), "read-only");
        Expect.illegalArgument(() -> array.putSignal(2, new long[2], 0, 2, signal, SignalOp.SET, 1, pe.next), "signal");
        MemorySegment segment;
        try (Arena arena = Arena.ofConfined()) {
            segment = arena.allocate(16).fill((byte) 1);
            CasePe.inThreads(1, thread -> {
                Expect.refused(WrongThreadException.class, () -> array.put(0, segment, pe.next));
                Expect.refused(WrongThreadException.class, () -> array.get(0, segment, pe.next));
            });
        }
        List<Runnable> afterClose = List.of(
                () -> array.put(0, segment, pe.next),
                () -> array.get(0, segment, pe.next),
                () -> array.putStrided(0, 2, segment, 0, 1, 2, pe.next),
                () -> array.getStrided(0, 2, segment, 0, 1, 2, pe.next),
                () -> array.putSignal(0, segment, signal, SignalOp.SET, 1, pe.next),
                () -> {
                    array.getNbi(0, segment, pe.next);
                    pe.shmem.quiet();
                });
        afterClose.forEach(call -> Expect.illegalState(call));
        expectUntouched(pe, array);
    }

    private static void afterFree(CasePe pe) {
        SymmetricLongArray live = pe.longs(4);
        SymmetricLongArray array = pe.heap.allocateLongs(8);
        SymmetricLongArray slice = array.slice(0, 4);
        Signal signal = array.signal(0);
        List<Runnable> calls = new ArrayList<>(remoteCalls(slice, 0, pe.next));
        pe.heap.free(array);
        SymmetricLongArray successor = pe.longs(8);
        calls.addAll(List.of(
                slice::toArray,
                slice::localSegment,
                signal::fetch,
                () -> slice.getLocal(0),
                () -> slice.segmentAt(pe.me),
                () -> slice.testAll(Cmp.EQ, 0),
                () -> live.get(0, slice, 0, 1, pe.next),
                () -> live.putSignal(0, new long[1], 0, 1, signal, SignalOp.SET, 1, pe.next),
                () -> pe.world.reduce(ReduceOp.SUM, slice, live)));
        calls.forEach(call -> Expect.illegalState(call, "freed"));
        expectUntouched(pe, successor);
    }

    private static void waits(CasePe pe) {
        SymmetricIntArray array = pe.allocate(ArrayKind.INT, 4);
        Expect.illegalArgument(() -> array.waitUntilAll(Cmp.EQ, 1L << 32), 1L << 32);
        Expect.illegalArgument(() -> array.waitUntilAny(Cmp.EQ, new int[3]), 3, 4);
        Expect.illegalArgument(() -> array.testAll(Cmp.EQ, 0, new boolean[5]), 5, 4);
        Expect.illegalArgument(() -> array.testSome(new long[3], Cmp.EQ, 0, null), 3, 4);
    }

    private static void collectives(CasePe pe) {
        Team world = pe.world;
        SymmetricLongArray longs = pe.longs(8L * pe.n + 8);
        SymmetricDoubleArray doubles = pe.allocate(ArrayKind.DOUBLE, 3);
        SymmetricLongArray four = longs.slice(0, 4);
        SymmetricLongArray shifted = longs.slice(1, 4);
        SymmetricLongArray rest = longs.slice(8, 8L * pe.n);
        List<Runnable> overlapping = List.of(
                () -> world.reduce(ReduceOp.SUM, four, shifted),
                () -> world.inclusiveScan(ReduceOp.SUM, shifted, four),
                () -> world.exclusiveScan(ReduceOp.SUM, four, shifted),
                () -> world.broadcast(four, shifted, 0),
                () -> world.collect(longs, four),
                () -> world.fcollect(longs, four),
                () -> world.alltoall(rest, rest));
        overlapping.forEach(call -> Expect.illegalArgument(call, "overlap"));
        SymmetricLongArray tooShort = rest.slice(0, 4L * pe.n - 1);
        List<Runnable> unequal = List.of(
                () -> world.reduce(ReduceOp.SUM, tooShort, four),
                () -> world.broadcast(tooShort, four, 0),
                () -> world.fcollect(tooShort, four),
                () -> world.alltoall(tooShort, four));
        unequal.forEach(call -> Expect.illegalArgument(call, tooShort.length()));
        Expect.illegalArgument(() -> world.collect(tooShort, four));
        Expect.outOfBounds(() -> world.alltoalls(rest, four, 1, 4, 2));
        Expect.illegalArgument(() -> world.alltoalls(rest, four, 0, 1, 1), "stride 0");
        Expect.illegalArgument(() -> world.reduce(ReduceOp.XOR, doubles, doubles), "XOR");
        Expect.illegalArgument(() -> world.reduce(ReduceOp.AND, 1.0), "AND");
        Expect.illegalArgument(() -> world.reduce(ReduceOp.COMPLEX_PROD, four, four), "long");
        Expect.illegalArgument(() -> world.reduce(ReduceOp.COMPLEX_PROD, doubles, doubles), 3);
        Expect.equal(pe.n, world.reduce(ReduceOp.SUM, 1), "a sum after refused calls");
    }
}
