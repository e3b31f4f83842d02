package io.jshmem.conformance;

import io.jshmem.Team;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import io.jshmem.exchange.Request;
import io.jshmem.scatter.ScatterGather;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Scatter and gather. */
final class ScatterCases extends CaseGroup {

    ScatterCases() {
        addWithMessenger("scatter.equal", ScatterCases::equalParts);
        addWithMessenger("scatter.uneven", ScatterCases::unevenParts);
        addWithMessenger("scatter.refusals", ScatterCases::refusals);
    }

    /** On the odd and the even PEs at once, each in reversed order. */
    private static void equalParts(CasePe pe, Messenger messenger) {
        Team half = pe.world.split(pe.me % 2, -pe.me);
        ScatterGather team = ScatterGather.on(messenger, half);
        int me = half.myPe();
        for (int count : new int[] {0, 3, 3000}) {
            int root = (count / 3) % half.nPes();
            long[] whole = LongStream.range(0, (long) count * half.nPes()).toArray();
            long[] part = new long[count];
            team.scatter(Payload.of(part), me == root ? Payload.of(whole) : null, root);
            Expect.equal(Arrays.copyOfRange(whole, me * count, (me + 1) * count), part, "a scattered part");
            long[] gathered = new long[whole.length];
            int last = half.nPes() - 1;
            team.gather(Payload.of(gathered), Payload.of(part), last);
            Expect.equal(me == last ? whole : new long[whole.length], gathered, "the gathered array");
        }
        half.destroy();
    }

    /** PE i has i elements, from the end of the array backwards, with gaps. A scatter and a gather are in flight at once. */
    private static void unevenParts(CasePe pe, Messenger messenger) {
        ScatterGather team = ScatterGather.on(messenger, pe.world);
        long[] counts = LongStream.range(0, pe.n).toArray();
        long[] displacements =
                LongStream.range(0, pe.n).map(i -> (pe.n - 1 - i) * pe.n).toArray();
        long[] whole = LongStream.rangeClosed(1, (long) pe.n * pe.n).toArray();
        long[] mine = Arrays.copyOfRange(whole, (int) displacements[pe.me], (int) displacements[pe.me] + pe.me);
        long[] gathered = new long[whole.length];
        int root = pe.n / 2;
        Request<Payload> out =
                team.startScatter(Payload.of(new long[pe.me]), Payload.of(whole), counts, displacements, 0);
        Request<Payload> back = team.startGather(Payload.of(gathered), Payload.of(mine), counts, displacements, root);
        pe.shmem.waitUntil(back::test);
        Expect.equal(mine, out.await().longs(), "an uneven part");
        long[] expected = new long[whole.length];
        for (int i = 0; pe.me == root && i < pe.n; i++) {
            System.arraycopy(whole, (int) displacements[i], expected, (int) displacements[i], i);
        }
        Expect.equal(expected, gathered, "uneven parts and their gaps");
    }

    private static void refusals(CasePe pe, Messenger messenger) {
        ScatterGather team = ScatterGather.on(messenger, pe.world);
        Payload one = Payload.of(new long[1]);
        Payload whole = Payload.of(new long[pe.n]);
        long[] ones = LongStream.generate(() -> 1).limit(pe.n).toArray();
        long[] places = LongStream.range(0, pe.n).toArray();
        Expect.illegalArgument(() -> team.scatter(one, whole, pe.n), "root " + pe.n);
        Expect.illegalArgument(() -> team.scatter(one, null, pe.me), "root");
        Expect.illegalArgument(() -> team.gather(Payload.of(new long[pe.n + 1]), one, pe.me), pe.n + 1);
        Expect.outOfBounds(() -> team.scatter(one, whole.slice(1, pe.n - 1), ones, places, pe.me));
        if (pe.n > 1) {
            Expect.illegalArgument(() -> team.gather(whole, one, ones, new long[pe.n], pe.me), "overlap");
        }
        Payload two = Payload.of(new long[2]);
        Expect.illegalState(() -> team.scatter(two, whole, ones, places, 0), "1 longs", "2 longs");
    }
}
