package io.jshmem.bench.patterns;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.patterns.ExchangeTrial.Form;
import io.jshmem.bench.result.Methods;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;

/** Tagged messages back and forth, and sparse exchanges in several patterns and forms. */
public final class ExchangeBenchmarks implements Category {
    private static final int MIB = 1 << 20;

    private final Set<String> warm = new HashSet<>();

    @Override
    public String name() {
        return "exchange";
    }

    @Override
    public String summary() {
        return "tagged messages and sparse exchange; the size is what one PE sends";
    }

    @Override
    public List<Benchmark> benchmarks() {
        List<Benchmark> all = new ArrayList<>();
        for (Neighbours pattern : Neighbours.values()) {
            all.add(exchange(pattern, Form.UNKNOWN).sweep(32, pattern == Neighbours.RING ? MIB : 32 * MIB, 32));
        }
        for (Form form : List.of(Form.KNOWN_SENDERS, Form.KNOWN_SIZES, Form.EXPOSED)) {
            all.add(exchange(Neighbours.RING, form).sweep(32, MIB, 32));
        }
        all.add(Benchmark.of("message", Methods.PING_PONG, ExchangeBenchmarks::pingPong)
                .sweep(32, MIB, 32)
                .needsPartner());
        return all;
    }

    private Benchmark exchange(Neighbours pattern, Form form) {
        String method = (pattern + (form == Form.UNKNOWN ? "" : "_" + form)).toLowerCase(Locale.ROOT);
        return Benchmark.custom("exchange", method, run -> {
            // The largest size takes most of a second, so a quick run tries it in one pattern only.
            if (run.quick() && run.bytes() == 32 * MIB && pattern != Neighbours.NEXT8 && warm.contains(method)) {
                return;
            }
            new ExchangeTrial(run, pattern, form).measure(warm.add(method) ? (warm.size() == 1 ? 1500 : 200) : 0);
        });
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
        boolean first = run.myPe() == 0;
        boolean plays = first || partner == 0;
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
                .verify(_ -> run.check(!plays || Arrays.equals(sent, received), "the message came changed"));
    }
}
