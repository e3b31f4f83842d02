package io.jshmem.conformance;

import io.jshmem.Codec;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.aggregate.Aggregator;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.aggregate.LongDoubleAggregator;
import io.jshmem.aggregate.LongPairAggregator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Aggregators. */
final class AggregateCases extends CaseGroup {
    private record Word(int from, int number, String text) {}

    AggregateCases() {
        add("aggregate.order", pe -> CaseTeams.forSome(pe, AggregateCases::order));
        add("aggregate.cascade", pe -> CaseTeams.forSome(pe, team -> cascade(team, 1)));
        add("aggregate.phases", AggregateCases::phases);
        add("aggregate.threads", AggregateCases::threads);
        add("aggregate.waits", AggregateCases::waits);
        add("aggregate.misuse", AggregateCases::misuse);
    }

    /** Two aggregators at once, of pairs and of values, some larger than a batch. */
    private static void order(Team team) {
        int n = team.nPes();
        int count = 30_000 / n;
        long[] nextPair = new long[n];
        long[] nextWord = new long[n];
        try (var pairs = LongDoubleAggregator.create(team, (self, from, number) -> {
                    Expect.equal(from, self.sender(), "a pair's sender");
                    Expect.that(number == nextPair[(int) from]++ + 0.5, "a pair comes in its turn");
                });
                var words = Aggregator.create(team, Codec.ofRecord(Word.class), (self, word) -> {
                    Expect.equal(word.from, self.sender(), "a value's sender");
                    Expect.equal(nextWord[word.from]++, word.number, "a value's turn");
                    Expect.equal(text(word.number), word.text, "a value");
                })) {
            for (int i = 0; i < count; i++) {
                for (int to = 0; to < n; to++) {
                    pairs.push(team.myPe(), i + 0.5, to);
                    if (i < 20) {
                        words.push(new Word(team.myPe(), i, text(i)), to);
                    }
                }
            }
            words.drain();
            Expect.that(Arrays.stream(nextWord).allMatch(next -> next == 20), "all values have come");
            pairs.drain();
            Expect.that(Arrays.stream(nextPair).allMatch(next -> next == count), "all pairs have come");
        }
    }

    private static String text(int number) {
        return "x".repeat(number == 7 ? 40_000 : number);
    }

    /** An item is a seed, from which its handler draws more items. Every PE also walks all the trees alone. */
    static void cascade(Team team, long seed) {
        int n = team.nPes();
        long[] expected = new long[2];
        long[] got = new long[2];
        for (int member = 0; member < n; member++) {
            walk(rootOf(seed, member), n, team.myPe(), expected);
        }
        boolean[] inside = {false};
        try (var items = LongAggregator.create(team, (self, item) -> {
            Expect.that(!inside[0], "a handler is not entered from within itself");
            inside[0] = true;
            got[0]++;
            got[1] += item;
            for (long child : childrenOf(item)) {
                self.push(child, ownerOf(child, n));
            }
            self.progress();
            inside[0] = false;
        })) {
            long root = rootOf(seed, team.myPe());
            items.push(root, ownerOf(root, n));
            items.drain();
            Expect.equal(expected, got, "the number and the sum of the items");
        }
    }

    /** An item's low four bits are the levels below it. */
    private static long rootOf(long seed, int member) {
        return Bytes.random(seed, member).nextLong() << 4 | 7;
    }

    private static long[] childrenOf(long item) {
        SplittableRandom random = new SplittableRandom(item);
        long levels = item & 15;
        return random.longs(levels == 0 ? 0 : random.nextInt(1, 4))
                .map(child -> child << 4 | (levels - 1))
                .toArray();
    }

    private static int ownerOf(long item, int n) {
        return Math.floorMod(item >> 4, n);
    }

    private static void walk(long item, int n, int me, long[] totals) {
        if (ownerOf(item, n) == me) {
            totals[0]++;
            totals[1] += item;
        }
        for (long child : childrenOf(item)) {
            walk(child, n, me, totals);
        }
    }

    /** A PE that leaves a drain first, and pushes at once, must not reach into another's drain. */
    private static void phases(CasePe pe) {
        List<Long> seen = new ArrayList<>();
        try (var items = LongAggregator.create(pe.world, (_, phase) -> seen.add(phase))) {
            for (long phase = 0; phase < pe.rounds(200); phase++) {
                items.push(phase, pe.next);
                items.progress();
                items.drain();
                Expect.equal(List.of(phase), seen, "the items of one phase");
                seen.clear();
            }
        }
    }

    private static void threads(CasePe pe) throws Exception {
        int count = 20_000;
        long[] next = new long[3];
        AtomicInteger running = new AtomicInteger();
        try (var items = LongPairAggregator.create(pe.world, (_, thread, number) -> {
            Expect.equal(1, running.incrementAndGet(), "the handlers that run at once");
            Expect.equal(next[(int) thread]++, number, "the order of a thread's items");
            running.decrementAndGet();
        })) {
            Thread other = Thread.ofPlatform().daemon().start(() -> {
                for (int i = 0; i < count; i++) {
                    items.push(1, i, pe.next);
                }
            });
            for (int i = 0; i < count; i++) {
                items.push(0, i, pe.next);
            }
            pe.shmem.waitUntil(() -> !other.isAlive());
            // What one thread has pushed stays ahead of what another pushes later.
            items.push(2, 0, pe.next);
            CasePe.inThreads(1, _ -> items.push(2, 1, pe.next));
            items.push(2, 2, pe.next);
            CasePe.inThreads(1, _ -> items.drain());
            Expect.equal(new long[] {count, count, 3}, next, "the items of each thread");
        }
    }

    /** A reduction takes items in but runs no handler, and a barrier runs them. */
    private static void waits(CasePe pe) {
        int count = 500_000;
        long[] got = {0};
        SymmetricLongArray reached = pe.longs(1);
        try (var items = LongAggregator.create(pe.world, (_, _) -> {
            if (++got[0] == count) {
                reached.put(0, 1, 0);
            }
        })) {
            for (int i = 0; pe.me == 0 && i < count; i++) {
                items.push(i, pe.next);
            }
            pe.world.reduce(ReduceOp.SUM, 1L);
            Expect.that(pe.me == 0 || got[0] == 0, "no handler runs in a reduction");
            if (pe.me == 0) {
                pe.shmem.waitUntil(() -> {
                    items.progress();
                    return reached.getLocal(0) == 1;
                });
            }
            pe.barrier();
            items.drain();
        }
    }

    private static void misuse(CasePe pe) {
        List<Long> seen = new ArrayList<>();
        LongAggregator items = LongAggregator.create(pe.world, (self, item) -> {
            seen.add(item);
            if (item == 1) {
                self.drain();
            }
        });
        Expect.illegalArgument(() -> items.push(0, pe.n), pe.n);
        Expect.illegalArgument(() -> items.push(0, -1), -1);
        for (long item = 0; item < 3; item++) {
            items.push(item, pe.me);
        }
        Expect.illegalState(items::progress, "handler", "drain");
        items.drain();
        Expect.equal(List.of(0L, 1L, 2L), seen, "the items around one whose handler threw");
        Expect.illegalState(items::sender, "handler");
        items.close();
        items.close();
        Expect.illegalState(() -> items.push(0, 0), "closed");
        if (pe.n > 1) {
            Runnable mixed = pe.me == 0
                    ? () -> LongAggregator.create(pe.world, (_, _) -> {}).close()
                    : () -> Aggregator.create(pe.world, Codec.STRING, (_, _) -> {})
                            .close();
            Expect.illegalArgument(mixed, "longs", "String");
        }
    }
}
