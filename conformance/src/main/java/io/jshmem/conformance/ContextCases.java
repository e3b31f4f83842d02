package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.ContextOption;
import io.jshmem.SessionOption;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Contexts and sessions. */
final class ContextCases extends CaseGroup {

    ContextCases() {
        add("context.options", ContextCases::options, "shmem_ctx_create", "shmem_ctx_destroy");
        add("context.teamNumbers", ContextCases::teamNumbers, "shmem_team_create_ctx", "shmem_ctx_get_team");
        add("context.many", ContextCases::many);
        add("context.sessions", ContextCases::sessions, "shmem_ctx_session_start", "shmem_ctx_session_stop");
        add("context.destroyedWithItsTeam", ContextCases::destroyedWithTeam);
        add("context.misuse", ContextCases::misuse);
    }

    /** Closing completes a context's operations, whatever its options. */
    private static void options(CasePe pe) {
        SymmetricLongArray cells = pe.longs(2);
        cells.setLocal(1, pe.me);
        for (int set = 0; set < 1 << ContextOption.values().length; set++) {
            int bits = set;
            long[] got = {-1};
            pe.shmem.syncAll();
            try (Context context = pe.shmem.createContext(Stream.of(ContextOption.values())
                    .filter(option -> (bits >> option.ordinal() & 1) == 1)
                    .toArray(ContextOption[]::new))) {
                Expect.equal(pe.world, context.team(), "the team");
                cells.on(context).putNbi(0, new long[] {set + 1L}, 0, 1, pe.next);
                cells.on(context).getNbi(1, got, 0, 1, pe.next);
            }
            Expect.equal(pe.next, got[0], "the get");
            pe.shmem.syncAll();
            Expect.equal(set + 1L, cells.getLocal(0), "the put");
        }
    }

    /** Every kind of operation reads its PE argument in the context's team. */
    private static void teamNumbers(CasePe pe) {
        SymmetricLongArray array = pe.longs(10);
        Expect.equal(pe.world, pe.shmem.defaultContext().team(), "the default context's team");
        CaseTeams.forEach(pe, (name, team) -> {
            int to = (team.myPe() + 1) % team.nPes();
            long target = 100L + team.translatePe(to, pe.world);
            long[] value = {target};
            long[] got = new long[5];
            array.localSegment().fill((byte) 0);
            array.setLocal(9, 100L + pe.me);
            team.sync();
            try (Context context = team.createContext()) {
                Expect.equal(team, context.team(), "the team");
                SymmetricLongArray view = array.on(context).slice(0, 10);
                view.put(0, target, to);
                view.put(1, value, 0, 1, to);
                view.putNbi(2, value, 0, 1, to);
                view.putStrided(3, 2, value, 0, 2, 1, to);
                view.atomicAdd(4, target, to);
                view.putSignal(5, value, 0, 1, array.signal(6), SignalOp.SET, target, to);
                array.signal(7).on(context).set(target, to);
                view.signal(8).add(target, to);
                got[0] = view.get(9, to);
                got[1] = view.atomicFetch(9, to);
                view.getStrided(9, 3, got, 2, 2, 1, to);
                view.getNbi(9, got, 3, 1, to);
                view.atomicFetchNbi(9, got, 4, to);
                context.peQuiet(to);
                Expect.that(
                        LongStream.of(got).allMatch(read -> read == target),
                        name + " reads PE " + target + ": " + Arrays.toString(got));
                Expect.equal(array.segmentAt(team, to), view.segmentAt(to), "the segment");
                Expect.illegalArgument(() -> view.put(0, 1, team.nPes()), team.nPes());
                team.sync();
            }
            Expect.that(
                    array.testAll(Cmp.EQ, 100L + pe.me), name + " writes this PE: " + Arrays.toString(array.toArray()));
        });
    }

    private static void many(CasePe pe) {
        int count = 300;
        SymmetricLongArray counters = pe.longs(count);
        List<Context> contexts =
                Stream.generate(pe.shmem::createContext).limit(count).toList();
        long[] fetched = new long[count];
        for (int i = 0; i < count; i++) {
            counters.on(contexts.get(i)).atomicSet(i, i + 1L, pe.next);
            contexts.get(i).fence();
            counters.on(contexts.get(i)).atomicFetchIncNbi(i, fetched, i, pe.next);
        }
        for (int i = count - 1; i >= 0; i--) {
            contexts.get(i).quiet();
            Expect.equal(i + 1L, fetched[i], "the value after its own context's quiet");
            contexts.get(i).close();
        }
        pe.shmem.syncAll();
        Expect.equal(LongStream.range(2, count + 2L).toArray(), counters.toArray(), "the counters");
    }

    private static void sessions(CasePe pe) {
        SymmetricLongArray sum = pe.longs(1);
        Signal done = pe.signal();
        try (Context created = pe.shmem.createContext()) {
            long expected = 0;
            for (Context context : List.of(created, pe.shmem.defaultContext())) {
                context.stopSession();
                context.startSession();
                context.startSession(10, SessionOption.BATCH);
                for (int i = 0; i < 1000; i++) {
                    sum.on(context).atomicInc(0, pe.next);
                }
                context.fence();
                expected += 1000;
                done.on(context).set(expected, pe.next);
                done.waitUntil(Cmp.EQ, expected);
                Expect.equal(expected, sum.getLocal(0), "the sum inside a session");
                context.stopSession();
                pe.barrier();
            }
            Expect.illegalArgument(() -> created.startSession(-1), -1);
        }
    }

    private static void destroyedWithTeam(CasePe pe) {
        SymmetricLongArray cell = pe.longs(1);
        Team team = pe.world.split(0, 0);
        SymmetricLongArray view = cell.on(team.createContext());
        view.putNbi(0, new long[] {8}, 0, 1, pe.next);
        team.destroy();
        pe.shmem.syncAll();
        Expect.equal(8, cell.getLocal(0), "a put on the team's context");
        Expect.illegalState(() -> view.put(0, 1, pe.next));
    }

    private static void misuse(CasePe pe) {
        SymmetricLongArray array = pe.longs(4);
        Expect.illegalState(pe.shmem.defaultContext()::close, "default");
        Context context = pe.shmem.createContext();
        SymmetricLongArray view = array.on(context);
        context.close();
        context.close();
        for (int target : new int[] {pe.me, pe.next}) {
            MisuseCases.remoteCalls(view, 0, target).forEach(call -> Expect.illegalState(call, "closed"));
        }
        List<Runnable> uses = List.of(
                context::quiet, context::fence, context::peQuiet, context::startSession, () -> array.on(context));
        uses.forEach(use -> Expect.illegalState(use, "closed"));
    }
}
