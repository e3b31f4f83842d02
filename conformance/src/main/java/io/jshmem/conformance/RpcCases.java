package io.jshmem.conformance;

import io.jshmem.Codec;
import io.jshmem.Pending;
import io.jshmem.ShmemTimeoutException;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.aggregate.RemoteCallException;
import io.jshmem.aggregate.Rpc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Remote calls. */
final class RpcCases extends CaseGroup {

    RpcCases() {
        add("rpc.calls", pe -> CaseTeams.forSome(pe, team -> calls(pe, team)));
        add("rpc.inBarrier", RpcCases::inBarrier);
        add("rpc.failures", RpcCases::failures);
    }

    private static void calls(CasePe pe, Team team) {
        int n = team.nPes();
        try (var echo = Rpc.create(team, Codec.INT, Codec.STRING, length -> team.myPe() + "!".repeat(length))) {
            List<Pending<String>> replies = new ArrayList<>();
            for (int i = 0; i < 300; i++) {
                replies.add(echo.call(i == 100 ? 70_000 : i, i % n));
            }
            pe.shmem.waitUntil(replies.getLast()::test);
            for (int i = 299; i >= 0; i--) {
                Expect.equal(
                        i % n + "!".repeat(i == 100 ? 70_000 : i),
                        replies.get(i).await(),
                        "a reply");
            }
            Pending<String> unawaited = echo.call(1, n - 1);
            echo.progress();
            echo.drain();
            Expect.that(unawaited.test(), "a drain brings the replies");
        }
    }

    /** PE 0 calls PEs that are already in a barrier, and one that is not yet in the library. */
    private static void inBarrier(CasePe pe) {
        long[] counter = {0};
        SymmetricLongArray asked = pe.longs(1);
        try (var add = Rpc.create(pe.world, Codec.LONG, Codec.LONG, step -> counter[0] += step)) {
            if (pe.me == 0 && pe.n > 1) {
                Pending<Long> early = add.call(0L, 1);
                Expect.refused(ShmemTimeoutException.class, () -> early.await(Duration.ofMillis(1)), "member 1");
                asked.put(0, 1, 1);
            }
            while (pe.me == 1 && asked.getLocal(0) == 0) {
                CasePe.compute();
            }
            for (int i = 0; pe.me == 0 && i < 3 * pe.n; i++) {
                Expect.equal(2L * (i / pe.n + 1), add.call(2L, i % pe.n).await().longValue(), "the counter");
            }
            pe.barrier();
            Expect.equal(6, counter[0], "the calls that this PE has answered");
        }
    }

    private static void failures(CasePe pe) {
        List<Rpc<String, Integer>> self = new ArrayList<>();
        Rpc<String, Integer> parse = Rpc.create(
                pe.world,
                Codec.STRING,
                Codec.INT,
                text -> text.equals("nested") ? self.getFirst().call("1", pe.me).await() : Integer.valueOf(text));
        self.add(parse);
        Pending<Integer> bad = parse.call("seven", pe.next);
        Pending<Integer> nested = parse.call("nested", pe.next);
        Expect.equal(7, parse.call("7", pe.next).await().longValue(), "a call behind those that fail");
        Expect.refused(
                RemoteCallException.class, bad::await, "PE " + pe.next, "NumberFormatException", "seven", "RpcCases");
        Expect.refused(RemoteCallException.class, bad::test, "seven");
        Expect.refused(RemoteCallException.class, nested::await, "a handler must not call await");
        Expect.illegalArgument(() -> parse.call("1", pe.n), pe.n);
        parse.drain();
        parse.close();
        Expect.illegalState(() -> parse.call("1", 0), "closed");
    }
}
