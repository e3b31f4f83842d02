package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.heap.AccumulateLock;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Waiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A job's engines, with one thread and a clock of its own. Each step gives a seeded choice of PE the
 * round that its progress thread would run, unless that would be asleep. So a lost wake-up is a hang, and a hang fails.
 */
public class Simulation {
    public static final Duration TIMEOUT = Duration.ofSeconds(10);

    private static final long MAX_STEPS = 5_000_000;

    /** One PE. */
    public final class Member implements ProtocolEngine.Environment, Waiter {
        public final MemorySegment heap;
        public final JobState job = new JobState();
        final ProtocolEngine engine;
        public final ContextCore context;
        final List<String> warnings = new ArrayList<>();
        int idleRounds;
        int wakings;
        public boolean stopped;
        private final int pe;
        private boolean asleep;

        private Member(int pe, List<EndpointAddress> addresses, long heapBytes, StreamTransport transport) {
            this.pe = pe;
            this.heap = Arena.ofAuto().allocate(heapBytes + AccumulateLock.BYTES, 64);
            this.engine = new ProtocolEngine(pe, addresses, heap, transport, job, TIMEOUT, 1, this);
            this.context = engine.createContext(this);
            try {
                transport.start(addresses, engine);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void serve() {
            if (!stopped && (!asleep || isReady.test(pe))) {
                asleep = engine.serve(nowNs) == ProtocolEngine.Next.SLEEP;
            }
        }

        @Override
        public int idle(int round, Wait wait) {
            job.check();
            idleRounds++;
            engine.progress(nowNs);
            step();
            return round + 1;
        }

        @Override
        public void done(int round) {}

        @Override
        public void poll() {
            engine.progress(nowNs);
        }

        @Override
        public void wakeProgressThread() {
            asleep = false;
        }

        @Override
        public void wakeWaiters() {
            wakings++;
        }

        @Override
        public void warn(String warning) {
            warnings.add(warning);
        }

        @Override
        public long nanoTime() {
            return nowNs;
        }
    }

    public final List<Member> pes;

    /** How far the clock moves in a step. */
    public long stepNs = 5_000;

    public Runnable afterStep = () -> {};

    private final SplittableRandom random;
    private final IntPredicate isReady;
    private long nowNs = 1;
    private long steps;

    /** Creates a job on the given transports. {@code isReady} tells whether a PE's transport would wake its progress thread. */
    @SuppressWarnings("this-escape") // A member uses only this class's fields, and none before the first step.
    public Simulation(
            List<EndpointAddress> addresses,
            long heapBytes,
            SplittableRandom random,
            IntFunction<StreamTransport> transports,
            IntPredicate isReady) {
        this.random = random;
        this.isReady = isReady;
        this.pes = IntStream.range(0, addresses.size())
                .mapToObj(pe -> new Member(pe, addresses, heapBytes, transports.apply(pe)))
                .toList();
    }

    public Member pe(int pe) {
        return pes.get(pe);
    }

    public Duration elapsed() {
        return Duration.ofNanos(nowNs);
    }

    void step() {
        if (++steps > MAX_STEPS) {
            throw new AssertionError("the job hangs");
        }
        nowNs += stepNs;
        pes.get(random.nextInt(pes.size())).serve();
        afterStep.run();
    }

    /** Lets time pass with no program inside the library. */
    public void runUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            step();
        }
    }

    public void runFor(Duration duration) {
        long endNs = nowNs + duration.toNanos();
        runUntil(() -> nowNs >= endNs);
    }
}
