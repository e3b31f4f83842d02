package io.jshmem.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.SessionOption;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Fence, quiet and progress. */
final class OrderingCases extends CaseGroup {

    OrderingCases() {
        add("order.fence", OrderingCases::fence, "shmem_fence");
        add("order.lastWriteWins", OrderingCases::lastWriteWins);
        add("order.quiet", pe -> thirdParty(pe, pe.shmem::quiet), "shmem_quiet");
        add("order.peQuiet", pe -> thirdParty(pe, () -> pe.shmem.peQuiet(pe.me, pe.next)), "shmem_pe_quiet");
        add("order.peQuietFillsGets", OrderingCases::peQuietFillsGets);
        add("order.impliedQuiets", OrderingCases::impliedQuiets);
        add("progress.passiveTarget", OrderingCases::passiveTarget);
        add("progress.passiveSender", OrderingCases::passiveSender);
        add("progress.spinLoops", OrderingCases::spinLoops);
    }

    /** Whatever kind of write comes before a fence has arrived when whatever kind of flag after it is seen. */
    private static void fence(CasePe pe) {
        int length = 2500;
        SymmetricLongArray data = pe.longs(length);
        SymmetricLongArray flag = pe.longs(1);
        long[] message = new long[length];
        for (int round = 1; round <= pe.rounds(600); round++) {
            Arrays.fill(message, round);
            data.put(0, round, pe.next);
            data.atomicInc(1, pe.next);
            data.putStrided(2, 1, message, 0, 2, 8, pe.next);
            data.put(10, message, 0, length - 20, pe.next);
            data.putNbi(length - 10, message, 0, 10, pe.next);
            pe.shmem.fence();
            switch (round % 3) {
                case 0 -> flag.put(0, round, pe.next);
                case 1 -> flag.atomicSet(0, round, pe.next);
                default -> flag.signal(0).set(round, pe.next);
            }
            flag.waitUntil(0, Cmp.EQ, round);
            Expect.equal(message, data.toArray(), "the data when the flag is seen");
            pe.barrier();
        }
    }

    private static void lastWriteWins(CasePe pe) {
        int writes = 3000;
        SymmetricLongArray cell = pe.longs(1);
        for (long value = 1; value <= writes; value++) {
            switch ((int) (value % 4)) {
                case 0 -> cell.put(0, value, pe.next);
                case 1 -> cell.atomicSet(0, value, pe.next);
                case 2 -> cell.atomicInc(0, pe.next);
                default -> cell.putNbi(0, new long[] {value}, 0, 1, pe.next);
            }
            pe.shmem.fence();
        }
        cell.atomicAdd(0, 5, pe.next);
        pe.barrier();
        Expect.equal(writes + 5L, cell.getLocal(0), "the last value");
    }

    /** After completion a third PE, told by another route, reads the data from the target. */
    private static void thirdParty(CasePe pe, Runnable complete) {
        int length = 4000;
        SymmetricLongArray data = pe.longs(length);
        Signal told = pe.signal();
        long[] message = new long[length];
        for (int round = 1; round <= pe.rounds(300); round++) {
            Arrays.fill(message, round);
            data.putNbi(0, message, 0, length - 1, pe.next);
            data.atomicInc(length - 1, pe.next);
            complete.run();
            told.set(round, pe.previous);
            told.waitUntil(Cmp.EQ, round);
            long[] tail = new long[2];
            data.get(length - 2, tail, 0, 2, (pe.me + 2) % pe.n);
            Expect.equal(new long[] {round, round}, tail, "what a third PE reads");
            pe.barrier();
        }
    }

    private static void peQuietFillsGets(CasePe pe) {
        SymmetricLongArray cell = pe.longs(1);
        cell.setLocal(0, pe.me + 1L);
        pe.barrier();
        pe.shmem.peQuiet();
        for (int other = 0; other < pe.n; other++) {
            long[] got = new long[2];
            cell.getNbi(0, got, 0, 1, other);
            cell.atomicFetchNbi(0, got, 1, other);
            pe.shmem.peQuiet(other);
            Expect.equal(new long[] {other + 1L, other + 1L}, got, "the get and the fetch");
        }
    }

    /** These calls complete the default context, as the specification says of each. */
    private static void impliedQuiets(CasePe pe) {
        SymmetricLongArray cell = pe.longs(1);
        SymmetricLongArray spare = pe.heap.allocateLongs(1);
        SymmetricLongArray grown = pe.heap.allocateLongs(1);
        SymmetricLock lock = pe.heap.allocateLock();
        List<Runnable> calls = List.of(
                () -> pe.longs(1),
                () -> pe.heap.free(spare),
                () -> pe.heap.free(pe.heap.reallocate(grown, 100)),
                () -> Shmem.init().close(),
                () -> {
                    pe.shmem.waitUntil(lock::tryLock);
                    lock.unlock();
                });
        for (int i = 0; i < calls.size(); i++) {
            long[] fetched = {-1};
            cell.atomicFetchIncNbi(0, fetched, 0, pe.next);
            calls.get(i).run();
            Expect.equal(i, fetched[0], "a nonblocking fetch after call " + i);
        }
        pe.heap.free(lock);
    }

    private static void passiveTarget(CasePe pe) throws InterruptedException {
        int increments = 5 * pe.rounds(1000);
        SymmetricLongArray counter = pe.longs(1);
        if (pe.me == pe.n - 1) {
            for (int i = 0; i < increments; i++) {
                Expect.equal(i, counter.atomicFetchInc(0, 0), "the fetched count");
            }
        }
        if (pe.me == 0) {
            sleepUntil(counter, increments);
        }
    }

    /** Nothing is called after each write, so the ring stops unless the write leaves by itself. */
    private static void passiveSender(CasePe pe) throws InterruptedException {
        SymmetricLongArray cells = pe.longs(4);
        try (Context batching = pe.shmem.createContext()) {
            batching.startSession(SessionOption.BATCH);
            cells.put(0, 1, pe.next);
            sleepUntil(cells.slice(0, 1), 1);
            cells.atomicInc(1, pe.next);
            sleepUntil(cells.slice(1, 1), 1);
            cells.put(2, new long[] {1}, 0, 1, pe.next);
            sleepUntil(cells.slice(2, 1), 1);
            cells.signal(3).on(batching).set(1, pe.next);
            sleepUntil(cells.slice(3, 1), 1);
            pe.shmem.syncAll();
        }
    }

    /** Waits outside the library. */
    private static void sleepUntil(SymmetricLongArray cell, long value) throws InterruptedException {
        MemorySegment memory = cell.localSegment();
        while ((long) JAVA_LONG.varHandle().getVolatile(memory, 0L) != value) {
            Thread.sleep(1);
        }
    }

    /** The loops spin for long enough to be compiled. A load hoisted out of one would never see the write. */
    private static void spinLoops(CasePe pe) throws InterruptedException {
        SymmetricLongArray flags = pe.longs(2);
        if (pe.n == 1 || pe.me > 1) {
            return;
        }
        if (pe.me == 0) {
            Thread.sleep(250);
            flags.setLocal(0, 1);
            Thread.sleep(250);
            flags.put(1, 1, 1);
        } else {
            // Not onSpinWait, which would stop the compiler from hoisting.
            long spins = 0;
            while (flags.get(0, 0) == 0) {
                spins++;
            }
            while (flags.getLocal(1) == 0) {
                spins++;
            }
            Expect.equal(1, flags.get(0, 0), "the flag after " + spins + " spins");
        }
    }
}
