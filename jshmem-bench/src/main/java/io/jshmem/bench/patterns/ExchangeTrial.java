package io.jshmem.bench.patterns;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricIntArray;
import io.jshmem.bench.harness.Combine;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Skip;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.exchange.Message;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One row of the exchange benchmark. The row's size is what a PE sends, in equal messages to its destinations. */
final class ExchangeTrial {
    /** What the receiver knows beforehand. */
    enum Form {
        UNKNOWN,
        KNOWN_SENDERS,
        KNOWN_SIZES,
        /** Nothing is known, but the source is an exposed symmetric array, and the receiver reuses its memory. */
        EXPOSED
    }

    private static final long MOST_BYTES = 1 << 30;

    private final Run run;
    private final Neighbours pattern;
    private final Form form;
    private final Messenger messenger;
    private final int[] destinations;
    private final int length;
    private final List<Message> outgoing = new ArrayList<>();
    private final List<Message> incoming = new ArrayList<>();
    private final int[] senders;
    private final MemorySegment room;
    private List<Message> received = List.of();
    private List<Message> replies = List.of();

    ExchangeTrial(Run run, Neighbours pattern, Form form) {
        this.run = run;
        this.pattern = pattern;
        this.form = form;
        requireMemory(run, run.bytes(), 5);
        messenger = messenger(run);
        destinations = pattern.destinations(run.myPe(), run.nPes());
        int messages = pattern.destinations(0, run.nPes()).length;
        length = (int) Math.max(1, run.bytes() / Integer.BYTES / messages);
        int[] values = new int[length * messages];
        Arrays.setAll(values, i -> value(run.myPe(), i));
        Payload source = Payload.of(values);
        room = MemorySegment.ofArray(new int[form == Form.EXPOSED ? values.length : 0]);
        if (form == Form.EXPOSED) {
            SymmetricIntArray symmetric = run.ints(values.length);
            symmetric.setLocal(0, values, 0, values.length);
            messenger.expose(symmetric);
            source = Payload.of(symmetric);
        }
        for (int k = 0; k < destinations.length; k++) {
            outgoing.add(new Message(destinations[k], k, source.slice((long) k * length, length)));
        }
        boolean buffered = form == Form.KNOWN_SIZES;
        for (int pe = 0; pe < run.nPes(); pe++) {
            int[] theirs = pattern.destinations(pe, run.nPes());
            for (int k = 0; k < theirs.length; k++) {
                if (theirs[k] == run.myPe()) {
                    incoming.add(new Message(pe, k, Payload.of(new int[buffered ? length : 0])));
                }
            }
        }
        senders = incoming.stream().mapToInt(Message::pe).toArray();
    }

    static Messenger messenger(Run run) {
        Messenger messenger = Messenger.create(run.shmem());
        run.onClose(messenger::destroy);
        return messenger;
    }

    /** Skips the row on every PE unless each has Java heap for so many copies of its data. */
    static void requireMemory(Run run, long bytes, int copies) {
        if (bytes > MOST_BYTES) {
            throw new Skip("this benchmark goes up to 1 GiB");
        }
        if (copies * bytes
                > run.shmem().world().reduce(ReduceOp.MIN, Runtime.getRuntime().maxMemory())) {
            throw new Skip("needs " + ((copies * bytes) >> 20) + " MiB of Java heap; raise it with -J-Xmx");
        }
    }

    void measure(long warmUpMilliseconds) {
        WarmUp.repeat(run, warmUpMilliseconds, this::exchange);
        ResultRow row =
                run.measure(Trial.of(_ -> exchange()).combine(Combine.SLOWEST).verify(_ -> verify()));
        long sent = (long) destinations.length * length * Integer.BYTES;
        double total = 1e3 * (double) run.shmem().world().reduce(ReduceOp.SUM, sent) / Math.max(1, row.meanNs());
        run.report(row.withFigure("average_mb_per_s", total / run.nPes()).withFigure("total_mb_per_s", total));
    }

    private long exchange() {
        received = switch (form) {
            case UNKNOWN -> messenger.exchange(outgoing);
            case KNOWN_SENDERS -> messenger.exchange(outgoing, senders);
            case EXPOSED -> messenger.exchange(outgoing, room);
            case KNOWN_SIZES -> messenger.exchange(outgoing, incoming);
        };
        if (pattern == Neighbours.RANDOM_REPLY) {
            List<Message> answers = new ArrayList<>();
            for (Message message : received) {
                answers.add(new Message(message.pe(), message.payload().slice(length - 1, 1)));
            }
            replies = messenger.exchange(answers, destinations);
        }
        return received.size();
    }

    private void verify() {
        run.expect(incoming.size(), received.size(), "the number of messages");
        for (int index = 0; index < received.size(); index++) {
            Message expected = incoming.get(index);
            run.expect(expected.pe(), received.get(index).pe(), "a sender");
            int[] values = received.get(index).payload().ints();
            run.expect(length, values.length, "a message's length");
            for (int i = 0; i < length; i++) {
                run.expect(value(expected.pe(), expected.tag() * length + i), values[i], "an element");
            }
        }
        for (int k = 0; pattern == Neighbours.RANDOM_REPLY && k < destinations.length; k++) {
            run.expect(
                    value(run.myPe(), (k + 1) * length - 1),
                    replies.get(k).payload().ints()[0],
                    "a reply");
        }
    }

    private static int value(int pe, int index) {
        return 31 * index + pe + 1;
    }
}
