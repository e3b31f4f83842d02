package io.jshmem.conformance;

import io.jshmem.ShmemTimeoutException;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.exchange.Message;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import io.jshmem.exchange.Request;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Tagged send and receive. */
final class MessageCases extends CaseGroup {

    private record Position(double x, float y) {}

    private record Particle(long id, Position at, int cell, short kind, byte flags, char mark, boolean alive) {}

    private record Named(String name) {}

    MessageCases() {
        addWithMessenger("message.sizes", MessageCases::sizes);
        addWithMessenger("message.types", MessageCases::types);
        addWithMessenger("message.order", MessageCases::order);
        addWithMessenger("message.exposed", MessageCases::exposed);
        addWithMessenger("message.absent_receiver", MessageCases::absentReceivers);
        addWithMessenger("message.teams", MessageCases::teams);
        addWithMessenger("message.threads", MessageCases::threads);
        addWithMessenger("message.refusals", MessageCases::refusals);
        add("message.destroy", MessageCases::destroy);
    }

    /** Every PE sends before it receives, at sizes around those where the protocol changes. */
    private static void sizes(CasePe pe, Messenger messenger) {
        long available = pe.heap.available();
        for (int size : new int[] {0, 1, 208, 209, 832, 833, 4097, STAGING / 2 + 1, 5 * STAGING + 3}) {
            messenger.send(Payload.of(Bytes.pattern(size, pe.me, size)), 1, pe.next);
            Message message = messenger.receive(1, pe.previous);
            Expect.holds(Bytes.pattern(size, pe.previous, size), message, "a new array");

            byte[] buffer = new byte[size + 2];
            Request<Message> request = messenger.startReceive(Payload.of(buffer), 2, pe.previous);
            messenger.send(Payload.of(Bytes.pattern(size, pe.me, size)), 2, pe.next);
            Expect.equal(size, request.await().payload().length(), "the filled part of a buffer");
            Expect.equal(Arrays.copyOf(Bytes.pattern(size, pe.previous, size), size + 2), buffer, "a buffer");
        }
        Expect.equal(available, pe.heap.available(), "free heap after large messages");
    }

    private static void types(CasePe pe, Messenger messenger) {
        List<Particle> particles = List.of(
                new Particle(1L << 40, new Position(0.5, -2), 3, (short) -4, (byte) 5, 'x', true),
                new Particle(-1, new Position(Double.NaN, 0), 0, (short) 0, (byte) 0, '0', false));
        List<Payload> sent = List.of(
                Payload.of(new short[] {-2}),
                Payload.of(new int[] {1, 2, 3}).slice(1, 2),
                Payload.of(new float[] {1.5f}),
                Payload.of(new double[] {2.5}),
                Payload.of(MemorySegment.ofArray(new long[] {7, 8})),
                Payload.ofRecords(Particle.class, particles));
        sent.forEach(payload -> messenger.send(payload, 0, pe.next));
        List<Payload> got = sent.stream()
                .map(_ -> messenger.receive(0, pe.previous).payload())
                .toList();
        Expect.equal(-2, got.get(0).shorts()[0], "shorts");
        Expect.equal("[2, 3]", Arrays.toString(got.get(1).ints()), "a slice of ints");
        Expect.equal("[1.5]", Arrays.toString(got.get(2).floats()), "floats");
        Expect.equal("[2.5]", Arrays.toString(got.get(3).doubles()), "doubles");
        Expect.equal(new long[] {7, 8}, got.get(4).longs(), "raw bytes as longs");
        Expect.equal(particles, got.get(5).records(Particle.class), "records");
        Expect.illegalState(() -> got.get(3).longs(), "1 doubles", "longs");
        Expect.illegalState(() -> got.get(5).records(Position.class), "Position");
        Expect.illegalArgument(() -> Payload.ofRecords(Named.class, List.of()), "String");
    }

    /** More messages than a ring holds, from all PEs to one, which takes the last tag first. */
    private static void order(CasePe pe, Messenger messenger) {
        int count = 150;
        for (int i = 0; i < count; i++) {
            messenger.send(Payload.of(new int[] {i}), i % 3, 0);
        }
        messenger.send(Payload.of(new int[0]), 9, 0);
        if (pe.me == 0) {
            for (int sender = pe.n - 1; sender >= 0; sender--) {
                Expect.equal(sender, messenger.receive(9, sender).pe(), "the sender asked for");
            }
            int[] next = new int[pe.n];
            for (int i = 0; i < count * pe.n; i++) {
                Message message = messenger.receive(Messenger.ANY, Messenger.ANY);
                Expect.equal(next[message.pe()] % 3, message.tag(), "the tag");
                Expect.equal(next[message.pe()]++, message.payload().ints()[0], "the order from one sender");
            }
        }
    }

    /** A send from an exposed array must not end before the receiver has read it. */
    private static void exposed(CasePe pe, Messenger messenger) {
        SymmetricLongArray array = pe.longs(5000);
        messenger.expose(array);
        for (int round = 0; round < 3; round++) {
            long[] values = new SplittableRandom(pe.me + round).longs(4000).toArray();
            array.setLocal(1000, values, 0, values.length);
            messenger.send(Payload.of(array).slice(1000, 4000), 0, pe.next);
            array.localSegment().fill((byte) 0);
            Expect.equal(
                    new SplittableRandom(pe.previous + round).longs(4000).toArray(),
                    messenger.receive(0, pe.previous).payload().longs(),
                    "a message from an exposed array");
        }
    }

    /** Sends to PEs that are outside the library hold all of PE 0's staging space, yet PE 1 gets its message. */
    private static void absentReceivers(CasePe pe, Messenger messenger) {
        byte[] data = Bytes.pattern(2 * STAGING, 0);
        SymmetricLongArray heard = pe.longs(1);
        List<Request<Payload>> sends = new ArrayList<>();
        for (int absent = 2; pe.me == 0 && absent < pe.n; absent++) {
            sends.add(messenger.startSend(Payload.of(data), 0, absent));
        }
        if (pe.me == 0) {
            messenger.send(Payload.of(data), 0, pe.next);
        }
        if (pe.me == 1 % pe.n) {
            Expect.holds(data, messenger.receive(0, 0), "the message to the PE that listens");
            for (int other = 0; other < pe.n; other++) {
                heard.put(0, 1, other);
            }
        }
        while (pe.me >= 2 && heard.getLocal(0) == 0) {
            CasePe.compute();
        }
        pe.barrier();
        sends.forEach(Request::await);
        if (pe.me >= 2) {
            Expect.holds(data, messenger.receive(0, 0), "the message that waited");
        }
    }

    private static void teams(CasePe pe, Messenger messenger) {
        Team reversed = CaseTeams.reversed(pe.world);
        Messenger view = messenger.on(reversed);
        messenger.send(Payload.of(new int[] {1}), 0, pe.next);
        view.send(Payload.of(new int[] {2}), 0, pe.n - 1 - pe.next);
        Message inTeam = view.receive(Messenger.ANY, Messenger.ANY);
        Expect.equal(pe.n - 1 - pe.previous, inTeam.pe(), "the sender's number in the team");
        Expect.equal(2, inTeam.payload().ints()[0], "the view's message");
        Expect.equal(1, messenger.receive(0, pe.previous).payload().ints()[0], "the world's message");
        Expect.illegalState(view::destroy, "view");
        reversed.destroy();
    }

    private static void threads(CasePe pe, Messenger messenger) throws Exception {
        CasePe.inThreads(3, thread -> {
            for (int round = 0; round < pe.rounds(50); round++) {
                messenger.send(Payload.of(Bytes.pattern(40L * round, thread, round)), thread, pe.next);
                Message message = messenger.receive(thread, pe.previous);
                Expect.holds(Bytes.pattern(40L * round, thread, round), message, "a thread's message");
            }
        });
    }

    private static void refusals(CasePe pe, Messenger messenger) {
        Payload two = Payload.of(new long[] {1, 2});
        Expect.illegalArgument(() -> messenger.send(two, -1, 0), "tag");
        Expect.illegalArgument(() -> messenger.send(two, 0, pe.n), pe.n);
        Expect.illegalArgument(() -> messenger.receive(0, -2), -2);
        Request<Message> late = messenger.startReceive(5, pe.previous);
        Expect.that(!late.test(), "nothing has come yet");
        Expect.refused(ShmemTimeoutException.class, () -> late.await(Duration.ofMillis(1)), "tag 5");
        pe.barrier();
        for (int tag = 3; tag <= 5; tag++) {
            messenger.send(two, tag, pe.next);
        }
        long[] one = new long[1];
        Expect.illegalState(() -> messenger.receive(Payload.of(one), 3, pe.previous), "2 longs", "1 longs");
        Expect.equal(0, one[0], "a buffer that was too short");
        Expect.illegalState(() -> messenger.receive(Payload.of(new double[2]), 4, pe.previous), "doubles");
        Expect.equal(new long[] {1, 2}, late.await().payload().longs(), "a receive that outlived a time limit");
    }

    private static void destroy(CasePe pe) {
        Messenger messenger = Messenger.create(pe.shmem, STAGING);
        Request<Payload> unread = messenger.startSend(Payload.of(new byte[3 * STAGING]), 7, pe.next);
        Request<Message> unmet = messenger.startReceive(8, pe.previous);
        Expect.illegalState(messenger::destroy, "never received", "tag 7");
        Expect.that(unread.test(), "destroy completes sends");
        Expect.illegalState(unmet::await, "destroyed", "tag 8");
        Expect.illegalState(() -> messenger.receive(0, 0), "destroyed");
    }
}
