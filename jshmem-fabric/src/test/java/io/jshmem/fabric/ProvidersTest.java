package io.jshmem.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.ShmemJob;
import io.jshmem.SymmetricLongArray;
import io.jshmem.fabric.binding.FabricDevice;
import io.jshmem.fabric.binding.Libfabric;
import io.jshmem.fabric.binding.MessageEndpoint;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.job.bootstrap.ThreadBootstrap;
import io.jshmem.runtime.settings.Settings;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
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

/** The real library, on the providers that need no card. The variable {@code JSHMEM_FABRIC_LIBRARY} names another version. */
@Tag("system")
class ProvidersTest {
    private interface ForPe<T> {
        T call(int pe) throws Exception;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"tcp | 3 | ''", "shm | 5 | 2,1,2"})
    void operationsBetweenAllPairsMatchTheModel(String provider, int nPes, String groups) {
        run(nPes, config(provider).with("shm.groups", groups), "model");
    }

    @Tag("soak")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"tcp | 2 | ''", "tcp | 5 | ''", "tcp | 5 | 2,1,2", "shm | 2 | ''", "shm | 3 | ''", "shm | 5 | ''"})
    void theModelHoldsOnTheOtherLayouts(String provider, int nPes, String groups) {
        operationsBetweenAllPairsMatchTheModel(provider, nPes, groups);
    }

    private static void run(int nPes, ShmemConfig config, String program) {
        ShmemJob.Result result = ShmemJob.of(nPes, FabricJobs.class)
                .args(program)
                .config(config)
                .jvmOptions("-XX:TieredStopAtLevel=1")
                .timeout(Duration.ofSeconds(110))
                .run();
        assertThat(result.status()).as("%s", result).isZero();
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

    @Test
    void twentyFourPesAllTalkToEachOther() {
        Shmem.runThreads(24, config("tcp"), FabricJobs::allPairs);
    }

    @Tag("soak")
    @Test
    void twentyFourProcessesAllTalkToEachOther() {
        run(24, config("shm"), "all-pairs");
    }

    @Test
    void theProviderShmRefusesThreads() {
        assertThatThrownBy(() -> Shmem.runThreads(2, config("shm"), Shmem::barrierAll))
                .hasMessageContaining("cannot connect PEs that are threads");
    }

    @Test
    void smallCallsAllocateNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int calls = 1000;
        Shmem.runThreads(2, config("tcp"), shmem -> {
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
                .with("heap.size", "16m");
    }

    @Test
    void anArrivalWakesASleeper() throws Exception {
        assertThat(SleeperCheck.run("tcp")).isEqualTo("a sleeper on tcp got 50003 bytes");
    }
}
