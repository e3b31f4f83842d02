package io.jshmem.bench.patterns;

import com.sun.management.OperatingSystemMXBean;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricIntArray;
import io.jshmem.bench.harness.HostNames;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.SkipException;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.harness.WarmUp;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.routines.BusyWork;
import io.jshmem.exchange.Message;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import io.jshmem.exchange.Request;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** One row of the exchange benchmark. The row's size is that of each message. */
final class ExchangeTrial {
    /** What the receiver knows beforehand. */
    enum Form {
        UNKNOWN,
        KNOWN_SENDERS,
        KNOWN_SIZES,
        /** Nothing is known, but the source is an exposed symmetric array, and the receiver reuses its memory. */
        EXPOSED
    }

    /** How the exchange is called. */
    enum Style {
        BLOCKING,
        /** Several are started, with computing after each, and then all are awaited. */
        NONBLOCKING,
        /** Lists of records are packed before it and unpacked after it. */
        RECORDS
    }

    /** A record of 32 bytes. */
    record Particle(double x, double y, double z, long id) {}

    private static final long MAX_BYTES = 1 << 30;
    private static final int IN_FLIGHT = 4;
    private static final int WORK_STEPS = 1000;
    private static final int PARTICLE_INTS = 8;

    private final Run run;
    private final ExchangePattern pattern;
    private final Form form;
    private final Style style;
    private final Messenger messenger;
    private final int[] destinations;
    private final int length;
    private final List<Message> outgoing = new ArrayList<>();

    /** For each exchange that can be in flight, the messages that will come, with their buffers if sizes are known. */
    private final List<List<Message>> incoming = new ArrayList<>();

    private final int[] senders;
    private final MemorySegment receiveBuffer;
    private final List<Request<List<Message>>> inFlight = new ArrayList<>();
    private final List<Particle> particles = new ArrayList<>();
    private final List<List<Particle>> unpacked = new ArrayList<>();
    private final List<List<Message>> received = new ArrayList<>();
    private List<Message> replies = List.of();

    ExchangeTrial(Run run, ExchangePattern pattern, Form form, Style style) {
        this.run = run;
        this.pattern = pattern;
        this.form = form;
        this.style = style;
        int messages = pattern.destinations(0, run.nPes()).length;
        int exchanges = style == Style.NONBLOCKING ? IN_FLIGHT : 1;
        requireMemory(run, run.bytes(), 2 + messages * exchanges * (style == Style.RECORDS ? 6 : 3));
        messenger = messenger(run);
        destinations = pattern.destinations(run.myPe(), run.nPes());
        length = (int) Math.max(1, run.bytes() / Integer.BYTES);
        // Message k starts at element k, so all differ, and need one array.
        int[] values = new int[length + messages];
        Arrays.setAll(values, i -> value(run.myPe(), i));
        Payload source = Payload.of(values);
        receiveBuffer = MemorySegment.ofArray(new int[form == Form.EXPOSED ? length * messages : 0]);
        if (form == Form.EXPOSED) {
            SymmetricIntArray symmetric = run.ints(values.length);
            symmetric.setLocal(0, values, 0, values.length);
            messenger.expose(symmetric);
            source = Payload.of(symmetric);
        }
        for (int k = 0; k < destinations.length; k++) {
            outgoing.add(new Message(destinations[k], k, source.slice(k, length)));
        }
        for (int i = 0; style == Style.RECORDS && i < Math.ceilDiv(length, PARTICLE_INTS); i++) {
            particles.add(particle(run.myPe(), i));
        }
        for (int exchange = 0; exchange < exchanges; exchange++) {
            incoming.add(expected());
        }
        senders = incoming.getFirst().stream().mapToInt(Message::pe).toArray();
    }

    private List<Message> expected() {
        List<Message> messages = new ArrayList<>();
        for (int pe = 0; pe < run.nPes(); pe++) {
            int[] theirs = pattern.destinations(pe, run.nPes());
            for (int k = 0; k < theirs.length; k++) {
                if (theirs[k] == run.myPe()) {
                    messages.add(new Message(pe, k, Payload.of(new int[form == Form.KNOWN_SIZES ? length : 0])));
                }
            }
        }
        return messages;
    }

    static Messenger messenger(Run run) {
        Messenger messenger = Messenger.create(run.shmem());
        run.onClose(messenger::destroy);
        return messenger;
    }

    /** Skips the row on every PE unless each has memory for the given number of copies of its data. */
    static void requireMemory(Run run, long bytes, int copies) {
        if (bytes > MAX_BYTES) {
            throw new SkipException("this benchmark goes up to 1 GiB");
        }
        // Under another launcher, or with -J-Xmx, the Java heaps of a host together may exceed its memory.
        List<String> hostOfPe = HostNames.ofPes(run.shmem());
        long neighbours = Collections.frequency(hostOfPe, hostOfPe.get(run.myPe()));
        long share =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 2 / neighbours;
        if (copies * bytes > run.shmem().world().reduce(ReduceOp.MIN, share)) {
            throw new SkipException(
                    "needs " + ((copies * bytes) >> 20) + " MiB for each PE, which is over half of a host's memory");
        }
        if (copies * bytes
                > run.shmem().world().reduce(ReduceOp.MIN, Runtime.getRuntime().maxMemory())) {
            throw new SkipException("needs " + ((copies * bytes) >> 20) + " MiB of Java heap; raise it with -J-Xmx");
        }
    }

    void measure(long warmUpMilliseconds) {
        WarmUp.repeat(run, warmUpMilliseconds, style == Style.NONBLOCKING ? this::startAndAwait : this::exchange);
        Trial trial = style == Style.NONBLOCKING
                ? Trial.of(this::start).batch(IN_FLIGHT).finish(this::awaitAll)
                : Trial.of(_ -> exchange());
        ResultRow row = run.measure(trial.combine(TimeReduction.SLOWEST).verify(_ -> verify()));
        long sent = (long) destinations.length * length * Integer.BYTES;
        double total = 1e3 * (double) run.shmem().world().reduce(ReduceOp.SUM, sent) / Math.max(1, row.meanNs());
        run.report(
                row.withFigure(ResultRow.AVERAGE_BANDWIDTH, total / run.nPes()).withFigure("total_mb_per_s", total));
    }

    private long exchange() {
        received.clear();
        received.add(
                switch (form) {
                    case UNKNOWN -> messenger.exchange(style == Style.RECORDS ? packed() : outgoing);
                    case KNOWN_SENDERS -> messenger.exchange(outgoing, senders);
                    case EXPOSED -> messenger.exchange(outgoing, receiveBuffer);
                    case KNOWN_SIZES -> messenger.exchange(outgoing, incoming.getFirst());
                });
        if (style == Style.RECORDS) {
            unpacked.clear();
            received.getFirst()
                    .forEach(message -> unpacked.add(message.payload().records(Particle.class)));
        }
        if (pattern == ExchangePattern.RANDOM_REPLY) {
            List<Message> answers = new ArrayList<>();
            for (Message message : received.getFirst()) {
                answers.add(new Message(message.pe(), message.payload().slice(length - 1, 1)));
            }
            replies = messenger.exchange(answers, destinations);
        }
        return received.getFirst().size();
    }

    private List<Message> packed() {
        return outgoing.stream()
                .map(message -> new Message(message.pe(), message.tag(), Payload.ofRecords(Particle.class, particles)))
                .toList();
    }

    private long start(int exchange) {
        inFlight.add(
                switch (form) {
                    case UNKNOWN -> messenger.startExchange(outgoing);
                    case KNOWN_SENDERS -> messenger.startExchange(outgoing, senders);
                    case EXPOSED -> messenger.startExchange(outgoing, receiveBuffer);
                    case KNOWN_SIZES -> messenger.startExchange(outgoing, incoming.get(exchange));
                });
        return BusyWork.steps(WORK_STEPS, exchange);
    }

    private void awaitAll() {
        received.clear();
        inFlight.forEach(request -> received.add(request.await()));
        inFlight.clear();
    }

    private void startAndAwait() {
        start(0);
        awaitAll();
    }

    private void verify() {
        run.expect(incoming.size(), received.size(), "the number of exchanges");
        for (List<Message> messages : received) {
            run.expect(senders.length, messages.size(), "the number of messages");
            for (int index = 0; index < messages.size(); index++) {
                run.expect(senders[index], messages.get(index).pe(), "a sender");
                if (style == Style.RECORDS) {
                    verifyRecords(senders[index], unpacked.get(index));
                } else {
                    verifyElements(
                            incoming.getFirst().get(index),
                            messages.get(index).payload().ints());
                }
            }
        }
        for (int k = 0; pattern == ExchangePattern.RANDOM_REPLY && k < destinations.length; k++) {
            run.expect(
                    value(run.myPe(), k + length - 1), replies.get(k).payload().ints()[0], "a reply");
        }
    }

    private void verifyElements(Message expected, int[] values) {
        run.expect(length, values.length, "a message's length");
        for (int i = 0; i < length; i++) {
            run.expect(value(expected.pe(), expected.tag() + i), values[i], "an element");
        }
    }

    private void verifyRecords(int sender, List<Particle> records) {
        run.expect(particles.size(), records.size(), "a message's length");
        for (int i = 0; i < records.size(); i++) {
            run.check(records.get(i).equals(particle(sender, i)), "a record arrived corrupted");
        }
    }

    private static Particle particle(int pe, int index) {
        return new Particle(index, pe, 0.5, value(pe, index));
    }

    private static int value(int pe, int index) {
        return 31 * index + pe + 1;
    }
}
