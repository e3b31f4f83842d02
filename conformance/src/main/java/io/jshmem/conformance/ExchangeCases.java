package io.jshmem.conformance;

import io.jshmem.exchange.Message;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import io.jshmem.exchange.Request;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Sparse exchanges: each pattern in each form. */
final class ExchangeCases extends CaseGroup {
    private static final int FORMS = 4;

    /** Where a PE sends; a PE may come up more than once. */
    private interface Pattern {
        IntStream destinations(int pe, int pes);
    }

    private static final Pattern NEXT = (pe, pes) -> IntStream.rangeClosed(1, 8).map(k -> (pe + k) % pes);
    private static final Pattern FAR = (pe, pes) -> IntStream.range(0, 8).map(k -> (pe + pes / 2 + k) % pes);
    private static final Pattern RANDOM = (pe, pes) -> new SplittableRandom(pe).ints(5, 0, pes);
    private static final Pattern HALF = (pe, pes) -> NEXT.destinations(pe, pes).filter(_ -> pe % 2 == 0);

    ExchangeCases() {
        addWithMessenger("exchange.next", (pe, messenger) -> eachForm(pe, messenger, NEXT));
        addWithMessenger("exchange.far", (pe, messenger) -> eachForm(pe, messenger, FAR));
        addWithMessenger("exchange.half_silent", (pe, messenger) -> eachForm(pe, messenger, HALF));
        addWithMessenger("exchange.random_reply", ExchangeCases::randomWithReply);
        addWithMessenger("exchange.in_flight", ExchangeCases::inFlight);
        addWithMessenger("exchange.back_to_back", ExchangeCases::backToBack);
    }

    /** The messages of {@code sender}, whose sizes differ. */
    private static List<Message> outgoing(Pattern pattern, int sender, int pes, int size) {
        int[] to = pattern.destinations(sender, pes).toArray();
        return IntStream.range(0, to.length)
                .mapToObj(k -> new Message(to[k], k, Payload.of(Bytes.pattern(k == 1 ? 0 : size / (k + 1), sender, k))))
                .toList();
    }

    private static List<Message> expected(CasePe pe, Pattern pattern, int size) {
        return IntStream.range(0, pe.n)
                .boxed()
                .flatMap(sender -> outgoing(pattern, sender, pe.n, size).stream()
                        .filter(message -> message.pe() == pe.me)
                        .map(message -> new Message(sender, message.tag(), message.payload())))
                .toList();
    }

    private static Request<List<Message>> start(CasePe pe, Messenger messenger, Pattern pattern, int size, int form) {
        List<Message> outgoing = outgoing(pattern, pe.me, pe.n, size);
        List<Message> buffers = expected(pe, pattern, size).stream()
                .map(message -> new Message(message.pe(), message.tag(), Payload.of(new byte[size])))
                .toList();
        return switch (form) {
            case 0 -> messenger.startExchange(outgoing);
            case 1 ->
                messenger.startExchange(
                        outgoing, buffers.stream().mapToInt(Message::pe).toArray());
            case 2 -> messenger.startExchange(outgoing, MemorySegment.ofArray(new byte[size + 3]));
            default -> messenger.startExchange(outgoing, buffers);
        };
    }

    private static void check(List<Message> expected, List<Message> actual) {
        Expect.equal(expected.size(), actual.size(), "the number of messages");
        for (int i = 0; i < expected.size(); i++) {
            Expect.equal(expected.get(i).pe(), actual.get(i).pe(), "a sender");
            Expect.equal(expected.get(i).tag(), actual.get(i).tag(), "a tag");
            Expect.holds(expected.get(i).payload().bytes(), actual.get(i), "a payload");
        }
    }

    private static void eachForm(CasePe pe, Messenger messenger, Pattern pattern) {
        for (int size : new int[] {32, STAGING + 1000}) {
            for (int form = 0; form < FORMS; form++) {
                check(
                        expected(pe, pattern, size),
                        start(pe, messenger, pattern, size, form).await());
            }
        }
    }

    private static void randomWithReply(CasePe pe, Messenger messenger) {
        List<Message> questions = outgoing(RANDOM, pe.me, pe.n, 3000);
        List<Message> asked = messenger.exchange(questions);
        check(expected(pe, RANDOM, 3000), asked);
        check(
                questions,
                messenger.exchange(asked, RANDOM.destinations(pe.me, pe.n).toArray()));
    }

    /** PEs wait for the same exchanges in different orders, with a tagged message among them. */
    private static void inFlight(CasePe pe, Messenger messenger) {
        int count = 6;
        List<Request<List<Message>>> requests = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            requests.add(start(pe, messenger, RANDOM, 500 * (i + 1), i % FORMS));
            messenger.progress();
        }
        messenger.send(Payload.of(new int[] {42}), 0, pe.next);
        Expect.equal(
                42, messenger.receive(Messenger.ANY, Messenger.ANY).payload().ints()[0], "the tagged message");
        for (int step = 0; step < count; step++) {
            int i = (pe.me + count - step) % count;
            pe.shmem.waitUntil(requests.get(i)::test);
            check(expected(pe, RANDOM, 500 * (i + 1)), requests.get(i).await());
        }
    }

    /** In each round one PE sends; a PE that is a round ahead must not be counted in this one. */
    private static void backToBack(CasePe pe, Messenger messenger) {
        for (int round = 0; round < pe.rounds(200); round++) {
            int to = round * 7 / 3 % pe.n;
            Payload payload = Payload.of(Bytes.pattern(8, round));
            List<Message> outgoing = List.of(new Message(to, payload));
            List<Message> got = messenger.exchange(pe.me == round % pe.n ? outgoing : List.of());
            check(pe.me == to ? List.of(new Message(round % pe.n, payload)) : List.of(), got);
        }
    }
}
