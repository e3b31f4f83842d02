package io.jshmem.runtime.network;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.Shmem.Route;
import io.jshmem.ShmemConfig;
import io.jshmem.SymmetricLongArray;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.job.bootstrap.ThreadBootstrap;
import io.jshmem.runtime.network.protocol.Model;
import io.jshmem.runtime.network.stream.MemoryNetwork;
import io.jshmem.runtime.network.stream.TrafficCounters;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import java.io.File;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol on real sockets, on loopback. */
@Tag("system")
class SocketsTest {
    @ParameterizedTest
    @CsvSource({
        "transport=udp, true, false",
        "transport=tcp, false, true",
        "transport=net, true, true",
        "transport=udp udp.mtu=1408 udp.loss=0.02 udp.disorder=0.02, true, false",
        "transport=net udp.mtu=1408 udp.loss=0.05 udp.disorder=0.05, true, true"
    })
    void interleavedOperationsInBothDirectionsMatchTheModel(String settings, boolean udp, boolean tcp)
            throws Exception {
        ThreadBootstrap meeting = new ThreadBootstrap(2);
        long heapBytes = Model.heapBytes(2, tcp ? 4 << 20 : 512 << 10);
        try (End first = new End(meeting, 0, heapBytes, settings);
                End second = new End(meeting, 1, heapBytes, settings)) {
            Model there = new Model(first.start(first, second), first.heap, 2, 0, 1, 1);
            Model back = new Model(second.start(first, second), second.heap, 2, 1, 0, 1);
            atOnce(() -> run(there, second), () -> run(back, first));
            TrafficCounters traffic = first.transport.traffic();
            assertThat(List.of(traffic.udpBytes() > 0, traffic.tcpBytes() > 0)).containsExactly(udp, tcp);
        }
    }

    @Test
    void bothEndsMayConnectAtOnce() throws Exception {
        for (int round = 0; round < 100; round++) {
            ThreadBootstrap meeting = new ThreadBootstrap(2);
            try (End first = new End(meeting, 0, "transport=tcp udp.timeout=20");
                    End second = new End(meeting, 1, "transport=tcp udp.timeout=20")) {
                first.heap.set(JAVA_LONG, 0, 10);
                second.heap.set(JAVA_LONG, 0, 11);
                ContextCore there = first.start(first, second);
                ContextCore back = second.start(first, second);
                assertThat(atOnce(() -> there.load(0, 8, 1), () -> back.load(0, 8, 0)))
                        .containsExactly(11L, 10L);
            }
        }
    }

    /** Without the wake-up the park would outlast the test's time-out. */
    @ParameterizedTest
    @ValueSource(strings = {"transport=udp", "transport=tcp", "transport=net"})
    void anArrivalWakesAParkedWaiter(String settings) throws Exception {
        ThreadBootstrap meeting = new ThreadBootstrap(2);
        try (End target = new End(meeting, 0, settings);
                End peer = new End(meeting, 1, settings)) {
            target.start(target, peer);
            ContextCore context = peer.start(target, peer);
            context.load(0, 8, 0);
            FutureTask<Long> wait = new FutureTask<>(() -> {
                while (target.heap.get(JAVA_LONG, 0) == 0) {
                    target.transport.park(Duration.ofHours(1).toNanos());
                }
                return target.heap.get(JAVA_LONG, 0);
            });
            Thread waiter = Thread.ofPlatform().daemon().start(wait);
            while (waiter.getState() != Thread.State.TIMED_WAITING) {
                Thread.yield();
            }
            context.signal(0, AtomicOp.SWAP, 7, 0);
            assertThat(wait.get()).isEqualTo(7);
        }
    }

    @Test
    void aClosedConnectionAbortsTheJobOfAPeThatNeedsIt() throws IOException {
        ThreadBootstrap meeting = new ThreadBootstrap(2);
        try (End peer = new End(meeting, 1, "transport=tcp udp.timeout=0.5")) {
            ContextCore context;
            try (End target = new End(meeting, 0, "transport=tcp")) {
                target.start(target, peer);
                context = peer.start(target, peer);
                context.load(0, 8, 0);
            }
            assertThatThrownBy(() -> context.load(0, 8, 0))
                    .hasMessageContainingAll("no answer from PE 0", "TCP: ", "connection has ended");
        }
    }

    @Test
    void pastItsBudgetOfPeersAPeUsesTcpAlone() {
        Shmem.runThreads(19, ShmemConfig.defaults().withTransport("net").with("heap.size", "1m"), shmem -> {
            List<Route> routes = IntStream.range(0, shmem.nPes())
                    .mapToObj(shmem::route)
                    .map(route -> new Route(route.small(), route.bulk()))
                    .toList();
            assertThat(routes)
                    .containsOnlyOnce(new Route("shm", "shm"))
                    .isSubsetOf(new Route("shm", "shm"), MemoryNetwork.BOTH, MemoryNetwork.TCP);
            assertThat(routes).filteredOn(MemoryNetwork.BOTH::equals).hasSizeLessThanOrEqualTo(16);
            assertThat(shmem.world().reduce(ReduceOp.SUM, routes.contains(MemoryNetwork.BOTH) ? 1 : 0))
                    .isGreaterThanOrEqualTo(16);
        });
    }

    @Test
    void bothProtocolsKeepToThePortRange() throws IOException {
        int port;
        try (DatagramSocket any = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            port = Math.min(any.getLocalPort(), 65000);
        }
        try (End end = new End(new ThreadBootstrap(2), 0, "transport=net udp.ports=" + port + "-" + (port + 20))) {
            assertThat(List.of(end.address().udpPort(), end.address().tcpPort()))
                    .allMatch(chosen -> chosen >= port && chosen <= port + 20);
        }
    }

    @Test
    void aRangeWithNoFreeTcpPortIsRefusedByName() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String ports = " udp.ports=" + taken.getLocalPort() + "-" + taken.getLocalPort();
            assertThatThrownBy(() -> new End(new ThreadBootstrap(2), 0, "transport=tcp" + ports))
                    .hasMessageContainingAll("no free TCP port", "udp.ports");
        }
    }

    /** PEs 1 and 2 have no TCP port. */
    @Test
    void onlyTwoPesThatBothLackATcpPortUseUdpForEverything() throws IOException {
        ThreadBootstrap meeting = new ThreadBootstrap(3);
        try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                End first = new End(meeting, 0, "transport=auto");
                End second = new End(meeting, 1, onlyPort(one.getLocalPort()));
                End third = new End(meeting, 2, onlyPort(other.getLocalPort()))) {
            ContextCore fromFirst = first.start(first, second, third);
            ContextCore fromSecond = second.start(first, second, third);
            third.start(first, second, third);
            fromFirst.put(0, first.heap.fill((byte) 1), 0, 4096, 1);
            fromFirst.quiet();
            fromSecond.put(0, second.heap, 0, 4096, 2);
            fromSecond.quiet();
            assertThat(third.heap.mismatch(first.heap)).isEqualTo(4096);
            assertThat(List.of(first.transport.route(1), third.transport.route(0), second.transport.route(2)))
                    .containsExactly(MemoryNetwork.BOTH, MemoryNetwork.BOTH, MemoryNetwork.UDP);
        }
    }

    @Test
    void autoGoesOnWithTcpWhereOnePeHasNoFreeUdpPort() throws IOException {
        ThreadBootstrap meeting = new ThreadBootstrap(2);
        try (DatagramSocket taken = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                End first = new End(meeting, 0, "transport=auto");
                End second = new End(meeting, 1, onlyPort(taken.getLocalPort()))) {
            first.start(first, second);
            second.start(first, second);
            assertThat(first.transport.route(1)).isEqualTo(MemoryNetwork.TCP);
        }
    }

    private static String onlyPort(int port) {
        return "udp.ports=" + port + "-" + port;
    }

    /** Deleting only Aeron's subdirectories acts as a deletion just after a peer has been promised a stream. */
    @ParameterizedTest
    @ValueSource(strings = {".*", "publications", "images"})
    void peersThatFirstTalkAfterTheDirectoryWasEmptiedUseTcp(String deleted, @TempDir Path shm) throws IOException {
        ThreadBootstrap meeting = new ThreadBootstrap(2);
        try (End first = new End(meeting, 0, "shm.dir=" + shm);
                End second = new End(meeting, 1, "shm.dir=" + shm)) {
            ContextCore context = first.start(first, second);
            second.start(first, second);
            delete(shm, deleted);
            second.heap.set(JAVA_LONG, 0, 7);
            assertThat(context.load(0, 8, 1)).isEqualTo(7);
            assertThat(first.transport.route(1)).isEqualTo(MemoryNetwork.TCP);
            assertThat(second.transport.route(0)).isEqualTo(MemoryNetwork.TCP);
            assertThat(List.of(first.job, second.job)).allMatch(JobState::isRunning);
        }
        assertThat(shm).isEmptyDirectory();
    }

    /** The deletion falls at different points of the streams' opening, also between the making and the mapping of a buffer. */
    @Test
    void aJobOutlivesADeletionWhileItsStreamsOpen(@TempDir Path shm) {
        ShmemConfig config =
                ShmemConfig.defaults().withTransport("net").withHeapSize(4096).with("shm.dir", shm.toString());
        for (int round = 0; round < Integer.getInteger("deletion.rounds", 5); round++) {
            Shmem.runThreads(4, config, shmem -> {
                SymmetricLongArray count = shmem.heap().allocateLongs(1);
                if (shmem.myPe() == 0) {
                    delete(shm, ".*logbuffer");
                }
                for (int pe = 0; pe < shmem.nPes(); pe++) {
                    count.atomicFetchAdd(0, 1, pe);
                }
                while (shmem.myPe() == 0 && count.getLocal(0) < shmem.nPes()) {
                    delete(shm, ".*logbuffer");
                }
                shmem.barrierAll();
                assertThat(count.getLocal(0)).isEqualTo(shmem.nPes());
            });
        }
    }

    @Test
    void udpAloneNamesAnEmptiedDirectory(@TempDir Path shm) throws IOException {
        ThreadBootstrap meeting = new ThreadBootstrap(2);
        try (End first = new End(meeting, 0, "transport=udp shm.dir=" + shm);
                End second = new End(meeting, 1, "transport=udp")) {
            ContextCore context = first.start(first, second);
            second.start(first, second);
            delete(shm, ".*");
            assertThatThrownBy(() -> context.load(0, 8, 1)).hasMessageContainingAll("were deleted", "RemoveIPC");
        }
    }

    /** Deletes the files and empty directories with these names, also while others come and go. */
    private static void delete(Path directory, String names) {
        for (File file : Objects.requireNonNullElse(directory.toFile().listFiles(), new File[0])) {
            delete(file.toPath(), names);
            boolean _ = file.getName().matches(names) && file.delete();
        }
    }

    private static boolean run(Model model, End target) {
        for (int call = 0; call < 2000; call++) {
            model.step();
        }
        model.finish(target.heap);
        return true;
    }

    private static <T> List<T> atOnce(Callable<T> one, Callable<T> other) throws Exception {
        CyclicBarrier start = new CyclicBarrier(2);
        FutureTask<T> task = new FutureTask<>(() -> {
            start.await();
            return other.call();
        });
        Thread.ofPlatform().daemon().start(task);
        start.await();
        return List.of(one.call(), task.get());
    }
}
