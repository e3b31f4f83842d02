package io.jshmem.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.SymmetricLongArray;
import io.jshmem.fabric.binding.FabricDevice;
import io.jshmem.fabric.binding.Libfabric;
import io.jshmem.fabric.binding.MessageEndpoint;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.job.bootstrap.ThreadBootstrap;
import io.jshmem.runtime.network.End;
import io.jshmem.runtime.network.protocol.Model;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.ContextCore;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real library, on the providers that need no card. The property {@code jshmem.fabric.library} names another version. */
@Tag("system")
class ProvidersTest {
    private interface ForPe<T> {
        T call(int pe) throws Exception;
    }

    @ParameterizedTest
    @CsvSource({"tcp, 2", "tcp, 3", "tcp, 5", "shm, 2", "shm, 3", "shm, 5"})
    void operationsBetweenAllPairsMatchTheModel(String provider, int nPes) throws Exception {
        ThreadBootstrap meeting = new ThreadBootstrap(nPes);
        String settings = "transport=fabric fabric.provider=" + provider;
        List<End> ends = atOnce(nPes, pe -> new End(meeting, pe, Model.heapBytes(nPes, 1 << 20), settings));
        try {
            List<ContextCore> contexts = atOnce(nPes, pe -> ends.get(pe).start(ends.toArray(End[]::new)));
            atOnce(nPes, pe -> {
                List<Model> models = IntStream.range(1, nPes)
                        .mapToObj(ahead ->
                                new Model(contexts.get(pe), ends.get(pe).heap, nPes, pe, (pe + ahead) % nPes, 1))
                        .toList();
                for (int call = 0; call < 1500 / (nPes * (nPes - 1)); call++) {
                    models.forEach(Model::step);
                }
                for (int ahead = 1; ahead < nPes; ahead++) {
                    models.get(ahead - 1).finish(ends.get((pe + ahead) % nPes).heap);
                }
                return true;
            });
        } finally {
            ends.forEach(End::close);
        }
    }

    private static <T> List<T> atOnce(int nPes, ForPe<T> work) throws Exception {
        List<Callable<T>> tasks = IntStream.range(0, nPes)
                .<Callable<T>>mapToObj(pe -> () -> work.call(pe))
                .toList();
        List<T> results = new ArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<T> result : threads.invokeAll(tasks)) {
                results.add(result.get());
            }
        }
        return results;
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "shm"})
    void twentyFourPesAllTalkToEachOtherAndLeaveNoFile(String provider) {
        int words = 20_000;
        Shmem.runThreads(24, config(provider), shmem -> {
            SymmetricLongArray inbox = shmem.heap().allocateLongs((long) words * shmem.nPes());
            long[] data = new long[words];
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                data[words - 1] = 100L * shmem.myPe() + pe;
                inbox.put((long) words * shmem.myPe(), data, 0, words, pe);
            }
            shmem.barrierAll();
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                assertThat(inbox.getLocal((pe + 1L) * words - 1)).isEqualTo(100L * pe + shmem.myPe());
                assertThat(shmem.route(pe).bulk()).isEqualTo(pe == shmem.myPe() ? "shm" : "fabric");
            }
        });
        assertThat(new File("/dev/shm").list())
                .noneMatch(name -> name.contains("-" + ProcessHandle.current().pid() + "."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "shm"})
    void smallCallsAllocateNothing(String provider) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int calls = 1000;
        Shmem.runThreads(2, config(provider), shmem -> {
            SymmetricLongArray cell = shmem.heap().allocateLongs(1);
            long least = Long.MAX_VALUE;
            // The JVM allocates while it links and compiles, so one round without allocation is enough.
            for (int round = 0; round < 20 && least > 0; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int call = 0; call < calls; call++) {
                    cell.put(0, cell.atomicFetchAdd(0, 1, 1 - shmem.myPe()), 1 - shmem.myPe());
                    shmem.quiet();
                }
                least = Math.min(least, (threads.getCurrentThreadAllocatedBytes() - before) / calls);
            }
            assertThat(least).isZero();
        });
    }

    /** Only efa is opened in this way. */
    @Test
    void anEndpointWithAnErrorQueueAndNoWaitSetOpensAndCloses() {
        try (Libfabric library = LibfabricService.load(Settings.load(Map.of()), new byte[] {1})) {
            FabricDevice loopback = library.devices().stream()
                    .filter(device ->
                            device.coreProvider().equals("tcp") && device.name().equals("lo"))
                    .findFirst()
                    .orElseThrow();
            MessageEndpoint endpoint = library.open(loopback, new MessageEndpoint.Spec(2, 4096, 2, "", false, true));
            ByteBuffer pool = endpoint.pool();
            endpoint.checkHealth();
            assertThat(endpoint.waitSet()).isNull();
            endpoint.close();
            assertThatIllegalStateException()
                    .as("the pool is freed only if all objects have closed")
                    .isThrownBy(pool::get);
        }
    }

    @Test
    void pesOnDifferentVirtualNetworksOfSlingshotAreRefused() throws Exception {
        ThreadBootstrap meeting = new ThreadBootstrap(2);
        assertThat(atOnce(2, pe -> {
                    Bootstrap bootstrap = meeting.join(pe, new SleeperCheck());
                    LibfabricService.requireOneVirtualNetwork(bootstrap, "7," + pe);
                    return catchThrowable(() -> LibfabricService.requireOneVirtualNetwork(bootstrap, pe + ",7"));
                }))
                .allSatisfy(refusal -> assertThat(refusal).hasMessageContainingAll("SLINGSHOT_VNIS", "srun"));
    }

    private static ShmemConfig config(String provider) {
        return ShmemConfig.defaults()
                .withTransport("fabric")
                .with("fabric.provider", provider)
                .with("heap.size", "8m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "shm"})
    void anArrivalWakesASleeper(String provider) throws Exception {
        assertThat(SleeperCheck.run(provider)).isEqualTo("a sleeper on " + provider + " got 50003 bytes");
    }
}
