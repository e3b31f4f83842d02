package io.jshmem.conformance;

import io.jshmem.Pending;
import io.jshmem.ReduceOp;
import io.jshmem.ShmemTimeoutException;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Nonblocking collectives, and the nonblocking close of teams. */
final class NonblockingCases extends CaseGroup {

    NonblockingCases() {
        add("nonblocking.anyOrder", NonblockingCases::anyOrder);
        add("nonblocking.whileComputing", NonblockingCases::whileComputing);
        add("nonblocking.waitsForNobody", NonblockingCases::waitsForNobody);
        add("nonblocking.barrierCompletesPuts", NonblockingCases::barrierCompletesPuts);
        add("nonblocking.close", NonblockingCases::close);
    }

    private static void anyOrder(CasePe pe) {
        int length = 700;
        SymmetricLongArray memory = pe.longs(6L * length);
        CaseTeams.forSome(pe, team -> {
            int n = team.nPes();
            List<SymmetricLongArray> parts = LongStream.range(0, 6)
                    .mapToObj(i -> memory.slice(i * length, length))
                    .toList();
            memory.fill(team.myPe() + 1L);
            double[] own = {1.5};
            List<Pending<?>> started = new ArrayList<>();
            started.add(team.startReduce(ReduceOp.SUM, parts.get(0)));
            started.add(team.startBarrier());
            Expect.equal(n, team.reduce(ReduceOp.SUM, 1L), "a blocking collective between");
            started.add(team.startBroadcast(parts.get(1), n - 1));
            started.add(team.startReduce(ReduceOp.MIN, parts.get(2), parts.get(3)));
            started.add(team.startReduce(ReduceOp.SUM, own));
            team.barrier();
            started.add(team.startBroadcast(parts.get(4), parts.get(5), 0));
            for (int i = 0; i < started.size(); i++) {
                Pending<?> pending = started.get((started.size() - i + team.myPe()) % started.size());
                if (i % 2 == 0) {
                    pe.shmem.waitUntil(pending::test);
                }
                pending.await();
            }
            long[] expected = {n * (n + 1L) / 2, n, 1, team.myPe() + 1L, 1, team.myPe() + 1L};
            Expect.equal(
                    LongStream.range(0, memory.length())
                            .map(i -> expected[(int) i / length])
                            .toArray(),
                    memory.toArray(),
                    "the results");
            Expect.equal(1.5 * n, own[0], "a Java array");
        });
    }

    /** The last member stays outside the library until the first has the result. */
    private static void whileComputing(CasePe pe) {
        SymmetricLongArray done = pe.longs(1);
        try (Team team = CaseTeams.reversed(pe.world)) {
            long[] values = LongStream.range(0, 70_000).toArray();
            Pending<long[]> sum = team.startReduce(ReduceOp.SUM, values);
            while (pe.me > 0 && pe.me == pe.n - 1 && done.getLocal(0) == 0) {
                CasePe.compute();
            }
            Expect.equal(69_999L * pe.n, sum.await()[69_999], "the sum");
            if (pe.me == 0) {
                done.put(0, 1, pe.n - 1);
            }
        }
    }

    /** Each member starts only once the one before has, and has seen that nothing can be complete yet. */
    private static void waitsForNobody(CasePe pe) {
        SymmetricLongArray turn = pe.longs(1);
        CaseTeams.forSome(pe, team -> {
            boolean last = team.myPe() == team.nPes() - 1;
            pe.shmem.waitUntil(() -> team.myPe() == 0 || turn.getLocal(0) == 1);
            turn.setLocal(0, 0);
            Pending<?> barrier = team.startBarrier();
            if (!last) {
                Expect.that(!barrier.test(), "a barrier is not complete before all have started it");
                Expect.refused(ShmemTimeoutException.class, () -> barrier.await(Duration.ofMillis(1)), "barrier");
                turn.put(0, 1, team.translatePe(team.myPe() + 1, pe.world));
            }
            barrier.await();
            pe.barrier();
        });
    }

    private static void barrierCompletesPuts(CasePe pe) {
        SymmetricLongArray cells = pe.longs(5000);
        long[] values = LongStream.range(pe.me, pe.me + 5000L).toArray();
        cells.putNbi(0, values, 0, values.length, pe.next);
        pe.world.startBarrier().await();
        Expect.equal(LongStream.range(pe.previous, pe.previous + 5000L).toArray(), cells.toArray(), "the put");
    }

    /** One member closes before the others may, and closing mixes with destroying. */
    private static void close(CasePe pe) {
        SymmetricLongArray closed = pe.longs(1);
        Team team = CaseTeams.reversed(pe.world);
        pe.shmem.waitUntil(() -> pe.me == 0 || closed.getLocal(0) == 1);
        if (pe.me == 1) {
            team.destroy();
        }
        team.close();
        for (int other = 0; pe.me == 0 && other < pe.n; other++) {
            closed.put(0, 1, other);
        }
        Expect.illegalState(team::sync, "destroyed");
        pe.world.close();
        for (int round = 0; round < pe.rounds(50); round++) {
            try (Team brief = pe.world.split(pe.me % 2, 0)) {
                Expect.equal(brief.nPes(), brief.reduce(ReduceOp.SUM, 1L), "a sum on a team that is then closed");
            }
        }
    }
}
