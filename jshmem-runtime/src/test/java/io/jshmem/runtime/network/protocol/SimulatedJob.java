package io.jshmem.runtime.network.protocol;

import io.jshmem.Shmem.Route;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.NetworkCosts;
import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.network.stream.MemoryNetwork;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.runtime.team.ActiveSetTeams;
import io.jshmem.runtime.team.CollectiveAllocator;
import io.jshmem.runtime.team.TeamEngine;
import io.jshmem.runtime.team.TeamRegistry;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.HeapCore;
import io.jshmem.spi.Waiter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A job of any size in one JVM: the real heaps, collectives and protocol, on streams in memory. PEs are virtual threads
 * that take turns in order, a wait at a time, under a clock that stands still. So every run counts the same.
 */
final class SimulatedJob implements AutoCloseable {
    private static final int STREAM_BYTES = 256 << 10;
    private static final int MAX_TURNS = 200_000;

    /** What one call of {@link #run} cost the network. */
    record Cost(long messages, long bytes, long mostMessages, long mostBytes) {}

    /** One PE. It stands in for the part of the transport that has threads and sockets. */
    final class SimulatedPe implements Transport, Waiter, ProtocolEngine.Environment {
        final int me;
        final HeapFile file;
        final MemorySegment memory;
        final ProtocolEngine engine;
        TeamEngine world;
        ContextCore context;
        ActiveSetTeams activeSets;
        HeapCore heap;
        private final Semaphore turn = new Semaphore(0);

        SimulatedPe(int me, Path folder, List<EndpointAddress> addresses, long heapBytes) throws IOException {
            this.me = me;
            this.file = new HeapFile(folder.resolve("heap-" + me), new HeapFile.Regions(heapBytes, 64 << 20));
            this.memory = file.segment;
            this.engine = new ProtocolEngine(
                    me, addresses, memory, network.transport(me), job, Duration.ofSeconds(10), 1, this);
            network.transport(me).start(addresses, engine);
        }

        private void join(int[] nodes) {
            MemorySegment[] heaps = new MemorySegment[nodes.length];
            Arrays.setAll(heaps, pe -> nodes[pe] == nodes[me] ? pes.get(pe).memory : null);
            PeerTable peers = new PeerTable(me, nodes, heaps, this, file.system, this, new Probes(me), job);
            TeamRegistry teams = new TeamRegistry(peers, List.of(), 32 << 10);
            world = teams.predefined(IntStream.range(0, nodes.length).toArray());
            context = world.createContext();
            activeSets = new ActiveSetTeams(teams, world);
            heap = new CollectiveAllocator(world, context, activeSets, file, null);
        }

        /** Runs this PE's part, then serves the others until all have run theirs and the network is still. */
        private void play(Consumer<SimulatedPe> program) {
            turn.acquireUninterruptibly();
            try {
                program.accept(this);
                finished++;
                while (finished < pes.size() || stillTurns < pes.size()) {
                    idle(0, Wait.ANY_PE);
                }
            } catch (RuntimeException | AssertionError e) {
                failure = failure == null ? new AssertionError("PE " + me + ": " + e, e) : failure;
                job.aborted(e.toString());
            }
            pes.get((me + 1) % pes.size()).turn.release();
        }

        @Override
        public int idle(int round, Wait wait) {
            job.check();
            if (me == 0 && ++turns > MAX_TURNS) {
                throw new AssertionError("the job hangs");
            }
            stillTurns = progress() || finished < pes.size() ? 0 : stillTurns + 1;
            pes.get((me + 1) % pes.size()).turn.release();
            turn.acquireUninterruptibly();
            job.check();
            return round + 1;
        }

        @Override
        public boolean progress() {
            return engine.progress(nanoTime());
        }

        @Override
        public ContextCore createContext() {
            return engine.createContext(this);
        }

        @Override
        public long nanoTime() {
            return 1;
        }

        @Override
        public void poll() {
            progress();
        }

        @Override
        public void warn(String warning) {
            throw new AssertionError(warning);
        }

        @Override
        public void done(int round) {}

        @Override
        public void wakeProgressThread() {}

        @Override
        public void wakeWaiters() {}

        @Override
        public void handOver() {}

        @Override
        public void close() {
            file.close();
        }

        @Override
        public NetworkCosts costs() {
            return NetworkCosts.SOCKETS;
        }

        @Override
        public Map<String, String> details() {
            return Map.of();
        }

        @Override
        public String name() {
            return "tcp";
        }

        @Override
        public String describeTraffic() {
            return "nothing";
        }

        @Override
        public long retransmissions() {
            return 0;
        }

        @Override
        public boolean isSending() {
            return engine.isSending();
        }

        @Override
        public Route route(int pe) {
            return MemoryNetwork.TCP;
        }

        @Override
        public byte[] address() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void start(List<byte[]> addresses, Waiter waiter, int pesPerCore) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean park(long durationNs) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void settle() {
            throw new UnsupportedOperationException();
        }
    }

    final MemoryNetwork network;
    final List<SimulatedPe> pes = new ArrayList<>();
    private final JobState job = new JobState();
    private int finished;
    private int stillTurns;
    private int turns;
    private AssertionError failure;

    /** Makes a job in which PE i is on host {@code hosts[i]}, with heap files in a directory. */
    SimulatedJob(int[] hosts, long heapBytes, long seed, Path folder) throws IOException {
        this.network = new MemoryNetwork(hosts.length, seed, STREAM_BYTES, MemoryNetwork.TCP);
        List<EndpointAddress> addresses = IntStream.range(0, hosts.length)
                .mapToObj(pe -> MemoryNetwork.address(pe, hosts[pe]))
                .toList();
        for (int pe = 0; pe < hosts.length; pe++) {
            pes.add(new SimulatedPe(pe, folder, addresses, heapBytes));
        }
        pes.forEach(pe -> pe.join(hosts));
    }

    /** Has every PE run the program. */
    Cost run(Consumer<SimulatedPe> program) throws InterruptedException {
        long[] writes = pes.stream().mapToLong(pe -> -network.writes(pe.me)).toArray();
        long[] bytes = pes.stream().mapToLong(pe -> -network.sentBytes(pe.me)).toArray();
        finished = 0;
        stillTurns = 0;
        turns = 0;
        pes.forEach(pe -> pe.turn.drainPermits());
        List<Thread> threads = pes.stream()
                .map(pe -> Thread.ofVirtual().start(() -> pe.play(program)))
                .toList();
        pes.getFirst().turn.release();
        for (Thread thread : threads) {
            thread.join();
        }
        if (failure != null) {
            throw failure;
        }
        Arrays.setAll(writes, pe -> writes[pe] + network.writes(pe));
        Arrays.setAll(bytes, pe -> bytes[pe] + network.sentBytes(pe));
        return new Cost(
                Arrays.stream(writes).sum(),
                Arrays.stream(bytes).sum(),
                Arrays.stream(writes).max().orElseThrow(),
                Arrays.stream(bytes).max().orElseThrow());
    }

    int connections() {
        return pes.stream().mapToInt(pe -> network.peers(pe.me)).sum() / 2;
    }

    int mostPeers() {
        return pes.stream().mapToInt(pe -> network.peers(pe.me)).max().orElseThrow();
    }

    /** Returns the most that a PE holds for teams and in network buffers. */
    long mostMemory() {
        return pes.stream()
                .mapToLong(pe -> pe.file.system.capacity() - pe.file.system.available() + pe.engine.bufferBytes())
                .max()
                .orElseThrow();
    }

    @Override
    public void close() {
        pes.forEach(SimulatedPe::close);
    }
}
