package io.jshmem.bench.patterns;

import io.jshmem.bench.harness.Run;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import io.jshmem.exchange.Request;
import io.jshmem.scatter.ScatterGather;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Scatters two vectors in parts that grow with the PE number, adds the parts on each PE, and gathers the sum. */
final class VectorSum {
    /** In the order of the digits of {@code -f}. */
    enum Strategy {
        NONBLOCKING_SCATTER,
        BLOCKING_SCATTER,
        NONBLOCKING_SENDS,
        BLOCKING_SENDS,
        PIECES
    }

    private static final int ROOT = 0;
    private static final int PIECES_PER_PE = 4;

    private final Run run;
    private final Strategy strategy;
    private final int pieces;
    private final Messenger messenger;
    private final ScatterGather team;
    private final long[] counts;
    private final long[] displacements;
    private final List<Request<?>> requests = new ArrayList<>();

    // The whole vectors are empty except on the root.
    private final double[] left;
    private final double[] right;
    private final double[] sum;
    private final double[] myLeft;
    private final double[] myRight;
    private int round;

    VectorSum(Run run, Strategy strategy, int length) {
        this.run = run;
        this.strategy = strategy;
        pieces = strategy == Strategy.PIECES ? PIECES_PER_PE : 1;
        messenger = ExchangeTrial.messenger(run);
        team = ScatterGather.on(messenger, run.shmem().world());
        long pes = run.nPes();
        counts = new long[run.nPes()];
        displacements = new long[run.nPes()];
        for (int pe = 0; pe < pes; pe++) {
            displacements[pe] = length * (pe * (pe + 1L)) / (pes * (pes + 1));
            counts[pe] = length * ((pe + 1L) * (pe + 2)) / (pes * (pes + 1)) - displacements[pe];
        }
        left = new double[run.myPe() == ROOT ? length : 0];
        right = new double[left.length];
        sum = new double[left.length];
        myLeft = new double[(int) counts[run.myPe()]];
        myRight = new double[myLeft.length];
    }

    /** New values every round, so that data left from the last cannot pass. */
    void prepare() {
        round++;
        Arrays.setAll(left, i -> i + round);
        Arrays.setAll(right, i -> 0.5 * i + round);
    }

    void scatterOperands() {
        scatter(Payload.of(myLeft), Payload.of(left));
        scatter(Payload.of(myRight), Payload.of(right));
        awaitAll();
    }

    void add() {
        for (int i = 0; i < myLeft.length; i++) {
            myLeft[i] += myRight[i];
        }
    }

    void collect() {
        Payload whole = Payload.of(sum);
        Payload mine = Payload.of(myLeft);
        switch (strategy) {
            case NONBLOCKING_SCATTER -> requests.add(team.startGather(whole, mine, counts, displacements, ROOT));
            case BLOCKING_SCATTER -> team.gather(whole, mine, counts, displacements, ROOT);
            default -> byMessages(mine, whole, false);
        }
        awaitAll();
    }

    void verify() {
        for (int i = 0; i < sum.length; i++) {
            if (sum[i] != left[i] + right[i]) {
                throw run.wrong("element " + i + " of the sum is " + sum[i] + ", not " + (left[i] + right[i]));
            }
        }
    }

    private void scatter(Payload mine, Payload whole) {
        switch (strategy) {
            case NONBLOCKING_SCATTER -> requests.add(team.startScatter(mine, whole, counts, displacements, ROOT));
            case BLOCKING_SCATTER -> team.scatter(mine, whole, counts, displacements, ROOT);
            default -> byMessages(mine, whole, true);
        }
    }

    private void byMessages(Payload mine, Payload whole, boolean outward) {
        if (run.myPe() != ROOT) {
            move(mine, !outward, ROOT);
            return;
        }
        for (int pe = ROOT + 1; pe < counts.length; pe++) {
            move(whole.slice(displacements[pe], counts[pe]), outward, pe);
        }
        Payload own = whole.slice(displacements[ROOT], counts[ROOT]);
        (outward ? mine : own).segment().copyFrom((outward ? own : mine).segment());
    }

    private void move(Payload part, boolean sending, int pe) {
        for (int piece = 0; piece < pieces; piece++) {
            long from = part.length() * piece / pieces;
            Payload slice = part.slice(from, part.length() * (piece + 1) / pieces - from);
            if (strategy != Strategy.BLOCKING_SENDS) {
                requests.add(
                        sending ? messenger.startSend(slice, piece, pe) : messenger.startReceive(slice, piece, pe));
            } else if (sending) {
                messenger.send(slice, piece, pe);
            } else {
                messenger.receive(slice, piece, pe);
            }
        }
    }

    private void awaitAll() {
        requests.forEach(Request::await);
        requests.clear();
    }
}
