package io.jshmem.bench.patterns;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.patterns.ExchangeTrial.Form;
import io.jshmem.bench.patterns.ExchangeTrial.Style;
import io.jshmem.bench.result.MethodNames;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;

/** A ping-pong of tagged messages, and sparse exchanges in several patterns and forms. */
public final class ExchangeBenchmarks extends Category {
    private static final int MIB = 1 << 20;

    /** Doubling up to 32 MiB in every pattern would take as long as all other categories together. */
    private static final int LAST_IN_ALL = 64 << 10;

    private final Set<String> warm = new HashSet<>();

    public ExchangeBenchmarks() {
        super("exchange", "tagged messages and sparse exchange; the size is that of one message");
    }

    @Override
    public List<Benchmark> benchmarks() {
        List<Benchmark> all = new ArrayList<>();
        for (ExchangePattern pattern : ExchangePattern.values()) {
            all.add(exchange(pattern, Form.UNKNOWN, Style.BLOCKING));
        }
        for (Form form : List.of(Form.KNOWN_SENDERS, Form.KNOWN_SIZES, Form.EXPOSED)) {
            all.add(exchange(ExchangePattern.RING, form, Style.BLOCKING));
        }
        all.add(exchange(ExchangePattern.NEXT8, Form.KNOWN_SENDERS, Style.BLOCKING));
        all.add(exchange(ExchangePattern.NEXT8, Form.KNOWN_SIZES, Style.BLOCKING));
        for (Form form : List.of(Form.UNKNOWN, Form.KNOWN_SENDERS, Form.KNOWN_SIZES)) {
            all.add(exchange(ExchangePattern.NEXT8, form, Style.NONBLOCKING));
        }
        all.add(exchange(ExchangePattern.NEXT8, Form.UNKNOWN, Style.RECORDS));
        all.add(Benchmark.of("message", MethodNames.PING_PONG, ExchangeBenchmarks::pingPong)
                .sweep(32, 32 * MIB, 2)
                .alsoInQuick(MIB)
                .inAllUpTo(MIB)
                .needsPartner());
        return all;
    }

    private Benchmark exchange(ExchangePattern pattern, Form form, Style style) {
        boolean ring = pattern == ExchangePattern.RING;
        boolean plain = form == Form.UNKNOWN && style == Style.BLOCKING;
        String method = (pattern
                        + (form == Form.UNKNOWN ? "" : "_" + form)
                        + (style == Style.BLOCKING ? "" : "_" + style))
                .toLowerCase(Locale.ROOT);
        return Benchmark.custom(
                        "exchange",
                        method,
                        run -> new ExchangeTrial(run, pattern, form, style)
                                .measure(warm.add(method) ? (warm.size() == 1 ? 1500 : 200) : 0))
                .alsoInQuick(MIB)
                .sweep(32, 32 * MIB, 2)
                .inAllUpTo(!ring ? LAST_IN_ALL : plain ? 32 * MIB : MIB);
    }

    private static Trial pingPong(Run run) {
        ExchangeTrial.requireMemory(run, run.bytes(), 4);
        Messenger messenger = ExchangeTrial.messenger(run);
        byte[] sent = new byte[(int) run.bytes()];
        new SplittableRandom(1).nextBytes(sent);
        byte[] received = new byte[sent.length];
        Payload ping = Payload.of(sent);
        Payload buffer = Payload.of(received);
        int partner = run.partner();
        boolean first = run.leads();
        boolean plays = first || run.answersLead();
        return Trial.of(_ -> {
                    if (first) {
                        messenger.send(ping, 0, partner);
                    }
                    messenger.receive(buffer, 0, partner);
                    if (!first) {
                        messenger.send(buffer, 0, partner);
                    }
                    return 0;
                })
                .onlyIf(plays)
                .verify(_ -> run.check(!plays || Arrays.equals(sent, received), "the message arrived corrupted"));
    }
}
