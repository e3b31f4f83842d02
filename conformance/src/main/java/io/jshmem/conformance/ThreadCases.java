package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.ContextOption;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Many threads of each PE in the library at once. */
final class ThreadCases extends CaseGroup {
    private static final int THREADS = 4;

    ThreadCases() {
        add("thread.sharedContext", pe -> transfers(pe, Thread.ofPlatform().daemon(), THREADS, false));
        add("thread.ownContexts", pe -> transfers(pe, Thread.ofPlatform().daemon(), THREADS, true));
        add("thread.virtual", pe -> transfers(pe, Thread.ofVirtual(), 4 * THREADS, false));
        add("thread.manyAwaitAnswers", ThreadCases::manyAwaitAnswers);
        add("thread.virtualWaitsGiveWay", ThreadCases::virtualWaits);
        add("thread.virtualLoopsGiveWay", ThreadCases::virtualLoops);
        add("thread.collectivesOnDifferentTeams", ThreadCases::collectives);
        add("thread.splitsOfDifferentTeams", ThreadCases::splits);
        add("thread.blockedSibling", ThreadCases::blockedSibling);
    }

    private static void transfers(CasePe pe, Thread.Builder builder, int threads, boolean ownContexts)
            throws Exception {
        int length = 600;
        int rounds = pe.rounds(1600 / threads);
        SymmetricLongArray data = pe.longs((long) length * threads * pe.n);
        SymmetricLongArray counter = pe.longs(1);
        CasePe.inThreads(builder, threads, thread -> {
            Context context = ownContexts ? pe.shmem.createContext(ContextOption.PRIVATE) : pe.shmem.defaultContext();
            SymmetricLongArray mine = data.on(context).slice((long) length * (pe.me * threads + thread), length);
            SplittableRandom random = Bytes.random(pe.me, thread);
            for (int round = 0; round < rounds; round++) {
                int target = random.nextInt(pe.n);
                long[] sent = random.longs(1 + random.nextInt(length)).toArray();
                long[] back = new long[sent.length];
                mine.putNbi(0, sent, 0, sent.length, target);
                counter.on(context).atomicInc(0, 0);
                context.quiet();
                mine.getNbi(0, back, 0, back.length, target);
                Expect.equal(sent[0], mine.get(0, target), "a thread's own element");
                context.quiet();
                Expect.equal(sent, back, "a thread's own block");
            }
            if (ownContexts) {
                context.close();
            }
        });
        pe.barrier();
        Expect.equal((long) rounds * threads * pe.n, counter.get(0, 0), "the count");
    }

    /** Each of very many blocked threads gets the answer to its own call. */
    private static void manyAwaitAnswers(CasePe pe) throws Exception {
        int threads = 700;
        SymmetricLongArray cells = pe.longs(threads);
        cells.setLocal(0, LongStream.range(0, threads).toArray(), 0, threads);
        pe.barrier();
        CasePe.inThreads(Thread.ofVirtual(), threads, thread -> {
            Expect.equal(thread, cells.atomicFetchAdd(thread, 1000, pe.next), "the old value");
            Expect.equal(thread + 1000L, cells.get(thread, pe.next), "the new value");
        });
    }

    /** More virtual threads wait than there are carriers, each for one that started later. */
    private static void virtualWaits(CasePe pe) throws Exception {
        int threads = 2 * Runtime.getRuntime().availableProcessors() + 8;
        int most = (int) pe.world.reduce(ReduceOp.MAX, threads);
        SymmetricLongArray flags = pe.longs(most + 1L);
        CasePe.inThreads(Thread.ofVirtual(), most, thread -> {
            if (thread < most - 1) {
                flags.waitUntil(thread + 1L, Cmp.EQ, 1);
            }
            flags.atomicSet(thread, 1, pe.next);
        });
        pe.barrier();
        Expect.that(flags.slice(0, most).testAll(Cmp.EQ, 1), "every thread had its turn");
    }

    /** A virtual thread that sleeps with the lock gets a carrier again, while others keep trying for the lock. */
    private static void virtualLoops(CasePe pe) throws Exception {
        int threads =
                (int) pe.world.reduce(ReduceOp.MAX, 2L * Runtime.getRuntime().availableProcessors());
        SymmetricLock lock = pe.shmem.heap().allocateLock();
        SymmetricLongArray turns = pe.longs(1);
        CasePe.inThreads(Thread.ofVirtual(), threads, _ -> {
            for (int turn = 0; turn < 3; turn++) {
                while (!lock.tryLock()) {
                    Thread.onSpinWait();
                }
                long before = turns.get(0, 0);
                Thread.sleep(1);
                turns.put(0, before + 1, 0);
                lock.unlock();
            }
        });
        pe.barrier();
        Expect.equal(3L * threads * pe.n, turns.get(0, 0), "the turns");
        pe.heap.free(lock);
    }

    private static void collectives(CasePe pe) throws Exception {
        List<Team> split = List.of(CaseTeams.reversed(pe.world), pe.world.split(0, 0), pe.world.split(pe.me % 2, 0));
        List<CollectiveChecker<?, ?>> each = new ArrayList<>();
        for (Team team : Stream.concat(split.stream(), Stream.of(pe.world, pe.shmem.shared()))
                .toList()) {
            each.add(CollectiveChecker.of(pe, ArrayKind.LONG, 8192L * pe.n).on("concurrent", team));
        }
        CasePe.inThreads(each.size(), thread -> {
            for (int round = 0; round < 2 * pe.rounds(10); round++) {
                each.get(thread).each(round % 2 == 0 ? 2 : 1000, round + thread);
            }
        });
        split.forEach(Team::destroy);
    }

    private static void splits(CasePe pe) throws Exception {
        List<Team> parents = List.of(CaseTeams.reversed(pe.world), pe.world.split(0, 0), pe.world.split(0, pe.me % 2));
        CasePe.inThreads(parents.size(), thread -> {
            for (int round = 0; round < pe.rounds(100); round++) {
                Team child = CaseTeams.reversed(parents.get(thread));
                Expect.equal((thread + 1L) * pe.n, child.reduce(ReduceOp.SUM, thread + 1L), "a sum on a new team");
                child.destroy();
            }
        });
        parents.forEach(Team::destroy);
    }

    /** A thread in a barrier does not hold up its sibling, whose work the other PEs need before they come. */
    private static void blockedSibling(CasePe pe) throws Exception {
        SymmetricLongArray go = pe.longs(1);
        if (pe.me == 0) {
            CasePe.inThreads(2, thread -> {
                if (thread == 0) {
                    pe.barrier();
                } else {
                    Thread.sleep(5);
                    for (int other = 1; other < pe.n; other++) {
                        Expect.equal(0, go.atomicSwap(0, 1, other), "the flag");
                        pe.shmem.quiet();
                    }
                }
            });
        } else {
            go.waitUntil(0, Cmp.EQ, 1);
            pe.barrier();
        }
    }
}
