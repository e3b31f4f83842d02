package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.ReduceOp;
import io.jshmem.Signal;
import io.jshmem.exchange.Envelope;
import io.jshmem.exchange.Message;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import io.jshmem.exchange.Request;
import io.jshmem.scatter.ScatterGather;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Messages that do not hang: progress in other waits, probing, cancelling and closing; and payloads counted in records. */
final class ProgressCases extends CaseGroup {
    private record Point(int x, int y) {}

    private record Stamp(long time) {}

    ProgressCases() {
        addWithMessenger("message.inOtherWaits", ProgressCases::inOtherWaits);
        addWithMessenger("message.confined", ProgressCases::confined);
        addWithMessenger("message.probe", ProgressCases::probe);
        addWithMessenger("message.cancel", ProgressCases::cancel);
        addWithMessenger("message.records", ProgressCases::records);
        add("message.close", ProgressCases::close);
    }

    /** PE 0 sends more than the rings and the staging hold, to a PE that waits for something else. */
    private static void inOtherWaits(CasePe pe, Messenger messenger) {
        Signal signal = pe.signal();
        List<Runnable> waits = List.of(pe::barrier, () -> pe.world.reduce(ReduceOp.SUM, 1L), () -> {
            if (pe.me == 0) {
                signal.set(1, pe.n - 1);
            }
            if (pe.me == pe.n - 1) {
                signal.waitUntil(Cmp.EQ, 1);
            }
        });
        for (Runnable wait : waits) {
            for (int i = 0; pe.me == 0 && i < 200; i++) {
                messenger.send(Payload.of(Bytes.pattern(i == 150 ? 5 * STAGING : 8, i)), 0, pe.n - 1);
            }
            wait.run();
            for (int i = 0; pe.me == pe.n - 1 && i < 200; i++) {
                Expect.holds(Bytes.pattern(i == 150 ? 5 * STAGING : 8, i), messenger.receive(0, 0), "a message");
            }
        }
    }

    /** Another thread's wait must leave alone the buffers that it may not touch. */
    private static void confined(CasePe pe, Messenger messenger) throws Exception {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(3L * STAGING).fill((byte) (pe.me + 1));
            MemorySegment in = arena.allocate(3L * STAGING);
            Request<Message> receive = messenger.startReceive(Payload.of(in), 0, pe.previous);
            Request<Payload> send = messenger.startSend(Payload.of(out), 0, pe.next);
            CasePe.inThreads(1, _ -> {
                pe.barrier();
                messenger.progress();
            });
            send.await();
            receive.await();
            Expect.equal(
                    Bytes.of(arena.allocate(3L * STAGING).fill((byte) (pe.previous + 1))), Bytes.of(in), "the data");
        }
    }

    private static void probe(CasePe pe, Messenger messenger) {
        Expect.equal(Optional.empty(), messenger.probe(Messenger.ANY, Messenger.ANY), "a probe before any send");
        pe.barrier();
        Request<Payload> first = messenger.startSend(Payload.of(new int[3 * STAGING]), 4, pe.next);
        messenger.send(Payload.of(new long[2]), 5, pe.next);
        pe.shmem.waitUntil(() -> messenger.probe(5, pe.previous).isPresent());
        Expect.equal(Optional.of(new Envelope(pe.previous, 5, 2, 16)), messenger.probe(5, Messenger.ANY), "by tag");
        Envelope oldest = messenger.probe(Messenger.ANY, pe.previous).orElseThrow();
        Expect.equal(new Envelope(pe.previous, 4, 3L * STAGING, 12L * STAGING), oldest, "the oldest");
        int[] buffer = new int[(int) oldest.length()];
        Expect.equal(
                buffer.length,
                messenger.receive(Payload.of(buffer), 4, oldest.pe()).payload().length(),
                "its length");
        Expect.equal(5, messenger.receive(Messenger.ANY, Messenger.ANY).tag(), "the message that was only probed");
        first.await();
    }

    private static void cancel(CasePe pe, Messenger messenger) {
        Request<Message> withdrawn = messenger.startReceive(0, pe.previous);
        Request<Message> kept = messenger.startReceive(0, pe.previous);
        Expect.that(withdrawn.cancel(), "a receive that waits can be cancelled");
        Expect.that(withdrawn.cancel(), "it stays cancelled");
        Expect.refused(CancellationException.class, withdrawn::await, "tag 0");
        pe.barrier();
        messenger.send(Payload.of(new int[] {1}), 0, pe.next);
        Expect.equal(1, kept.await().payload().ints()[0], "the first message");
        Expect.that(!kept.cancel(), "a receive that has its message cannot be cancelled");

        // A send leaves whole or not at all, and the receiver is told which.
        Request<Payload> large = messenger.startSend(Payload.of(new byte[40 * STAGING]), 1, pe.next);
        Request<Payload> behind = messenger.startSend(Payload.of(new byte[1]), 2, pe.next);
        Expect.that(!large.cancel(), "a send that has begun cannot be cancelled");
        messenger.send(Payload.of(new int[] {behind.cancel() ? 0 : 1}), 3, pe.next);
        messenger.receive(1, pe.previous);
        int sent = messenger.receive(3, pe.previous).payload().ints()[0];
        Expect.equal(
                sent, messenger.probe(2, pe.previous).stream().count(), "the messages of a send that was cancelled");
        if (sent == 1) {
            messenger.receive(2, pe.previous);
        }
    }

    private static void records(CasePe pe, Messenger messenger) {
        List<Point> points =
                IntStream.range(0, 2 * pe.n).mapToObj(i -> new Point(i, -i)).toList();
        Payload all = Payload.ofRecords(Point.class, points).byRecord();
        Expect.equal(points.size(), all.length(), "the number of records");
        Expect.equal(points.subList(1, 2), all.slice(1, 1).records(Point.class), "a slice of records");

        Payload part = Payload.forRecords(Point.class, 1);
        long[] counts = LongStream.range(0, pe.n).map(_ -> 1).toArray();
        long[] displacements = LongStream.range(0, pe.n).map(i -> 2 * i + 1).toArray();
        ScatterGather.on(messenger, pe.world).scatter(part, all, counts, displacements, 0);
        Expect.equal(List.of(points.get(2 * pe.me + 1)), part.records(Point.class), "a scatter counted in records");

        messenger.send(all.slice(0, 2), 0, pe.next);
        messenger.send(all.slice(0, 2), 1, pe.next);
        Expect.equal(2, messenger.receive(0, pe.previous).payload().byRecord().length(), "records that have come");
        Expect.illegalState(
                () -> messenger.receive(Payload.forRecords(Stamp.class, 2), 1, pe.previous),
                "2 records of " + Point.class.getName(),
                "2 records of " + Stamp.class.getName());
        Expect.illegalState(() -> Payload.of(new int[2]).byRecord(), "2 ints");
    }

    /** PE 0 closes with a send in flight, which the last PE receives only afterwards. */
    private static void close(CasePe pe) {
        Messenger messenger = Messenger.create(pe.shmem, STAGING);
        try (messenger) {
            if (pe.me == 0 && pe.n > 1) {
                var _ = messenger.startSend(Payload.of(Bytes.pattern(9 * STAGING, 0)), 0, pe.n - 1);
                messenger.close();
            }
            pe.barrier();
            if (pe.me > 0 && pe.me == pe.n - 1) {
                Expect.holds(Bytes.pattern(9 * STAGING, 0), messenger.receive(0, 0), "a closed PE's message");
            }
        }
        Expect.illegalState(() -> messenger.receive(0, 0), "closed");
    }
}
