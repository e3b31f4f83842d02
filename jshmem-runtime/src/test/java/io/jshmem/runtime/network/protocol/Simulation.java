package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.MemoryNetwork;
import io.jshmem.runtime.network.stream.MultiRailTransport;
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
import java.util.stream.IntStream;

/**
 * A job's engines on streams in memory, with one thread and a clock of its own. Each step gives a seeded choice of PE the
 * round that its progress thread would run, unless that would be asleep. So a lost wake-up is a hang, and a hang fails.
 */
final class Simulation {
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    private static final long MAX_STEPS = 5_000_000;

    /** One PE. */
    final class Member implements ProtocolEngine.Environment, Waiter {
        final MemorySegment heap;
        final JobState job = new JobState();
        final ProtocolEngine engine;
        final ContextCore context;
        final List<String> warnings = new ArrayList<>();
        int idleRounds;
        int wakings;
        boolean stopped;
        private final int pe;
        private boolean asleep;

        Member(int pe, List<EndpointAddress> addresses, long heapBytes, StreamTransport transport) {
            this.pe = pe;
            this.heap = Arena.ofAuto().allocate(heapBytes, 64);
            this.engine = new ProtocolEngine(pe, addresses, heap, transport, job, TIMEOUT, 1, this);
            this.context = engine.createContext(this);
            try {
                transport.start(addresses, engine);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void serve() {
            if (!stopped && (!asleep || udp.isReady(pe) || tcp.isReady(pe))) {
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

    final MemoryNetwork udp;
    final MemoryNetwork tcp;
    final List<Member> pes;

    /** How far the clock moves in a step. */
    long stepNs = 5_000;

    Runnable afterStep = () -> {};

    private final SplittableRandom random;
    private long nowNs = 1;
    private long steps;

    /** Creates a job on {@link #tcp}, or {@code multiRail} on both networks. A stream holds {@code capacity} bytes. */
    Simulation(int nPes, long heapBytes, long seed, int capacity, boolean multiRail) {
        this.random = new SplittableRandom(seed);
        this.udp = new MemoryNetwork(nPes, random.nextLong(), capacity, MemoryNetwork.UDP);
        this.tcp = new MemoryNetwork(nPes, random.nextLong(), capacity, MemoryNetwork.TCP);
        List<EndpointAddress> addresses = IntStream.range(0, nPes)
                .mapToObj(pe -> MemoryNetwork.address(pe, pe))
                .toList();
        this.pes = IntStream.range(0, nPes)
                .mapToObj(pe -> new Member(
                        pe,
                        addresses,
                        heapBytes,
                        multiRail
                                ? new MultiRailTransport(udp.transport(pe), tcp.transport(pe), pe)
                                : tcp.transport(pe)))
                .toList();
    }

    Member pe(int pe) {
        return pes.get(pe);
    }

    Duration elapsed() {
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
    void runUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            step();
        }
    }

    void runFor(Duration duration) {
        long endNs = nowNs + duration.toNanos();
        runUntil(() -> nowNs >= endNs);
    }
}
