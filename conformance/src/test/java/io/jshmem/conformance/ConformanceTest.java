package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.ShmemJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The one suite, on every transport and under every fault that can be injected. */
@Timeout(300)
class ConformanceTest {
    @Test
    void passesOnMixedTransportsWithC2() {
        assertPasses(Jobs.processes(3, ConformanceMain.class, "shm.groups=2,1"), 3, "mixed");
    }

    /** Two PEs have a core each, so they spin where more would yield. */
    @Tag("system")
    @Test
    void passesOnSharedMemoryWithC2() {
        assertPasses(Jobs.processes(2, ConformanceMain.class, "transport=shm"), 2, "shm");
    }

    @Tag("system")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | shm   | transport=shm
            3 | shm   | transport=shm
            3 | tcp   | transport=tcp
            3 | net   | transport=net udp.loss=0.01 udp.mtu=1408
            3 | udp   | transport=udp udp.loss=0.01 udp.disorder=0.02 udp.socket.buffer=212992 udp.mtu=1408
            3 | mixed | shm.groups=1,2 check=true stats=true
            3 | fabric | transport=fabric fabric.provider=shm
            """)
    void passesOnEachTransport(int nPes, String transport, String settings) {
        assertPasses(Jobs.withoutC2(nPes, ConformanceMain.class, settings), nPes, transport);
    }

    /** The rest of the providers and layouts, which take too long for every build. */
    @Tag("soak")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | fabric.provider=tcp
            3 | fabric.provider=tcp
            5 | fabric.provider=tcp
            5 | fabric.provider=tcp shm.groups=2,1,2
            2 | fabric.provider=shm
            5 | fabric.provider=shm
            5 | fabric.provider=shm shm.groups=2,1,2
            """)
    void passesOnEachProviderOfLibfabric(int nPes, String settings) {
        assertPasses(Jobs.withoutC2(nPes, ConformanceMain.class, "transport=fabric " + settings), nPes, "fabric");
    }

    @Tag("system")
    @Test
    void passesWithThreads() {
        inThreads(4, "shm.groups=1,3", "");
    }

    /** Trees gain levels and ranks without a partner appear only in larger teams. */
    @Tag("system")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            11 | transport=shm        | collective. team. -churn -backToBack
            70 | transport=shm        | collective.barrierAll collective.scalars collective.fcollect
            7  | transport=net        | collective.crossovers collective.large collective.randomSeries
            8  | shm.groups=1,4,1,2   | collective.crossovers collective.large collective.onTeams
            5  | transport=fabric fabric.provider=tcp shm.groups=2,1,2 | collective.crossovers collective.large
            """)
    void collectivesPassInLargerJobs(int nPes, String settings, String filters) {
        inThreads(nPes, settings, filters);
    }

    @Tag("system")
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 5})
    void theJavaLayerPassesUnderCheck(int nPes) {
        inThreads(nPes, "check=true", "java. value. nonblocking. aggregate. rpc. indexed. message.");
    }

    /** Past 32 members, items between hosts take two hops. */
    @Tag("system")
    @Test
    void aggregatorsPassWithTwoHops() {
        inThreads(35, "shm.groups=12,20,3 transport=auto heap.size=4m", "aggregate.order aggregate.cascade");
    }

    @Test
    void aWrongValueOnOnePeFailsTheJobAndNamesTheCase() {
        List<Case> cases = List.of(Case.of("faulty", pe -> Expect.equal(0, pe.me, "the number")));
        assertThatThrownBy(() -> Shmem.runThreads(2, shmem -> Suite.run(shmem, cases, line -> {})))
                .hasMessageContainingAll("case faulty failed on PE 1", "expected 0, but was 1");
    }

    @Test
    void filtersChooseAndExcludeCasesAndMustMatchSomething() {
        assertThat(Suite.select(List.of("rma.put", "rma.get", "-Nbi")))
                .extracting(Case::name)
                .containsExactly("rma.put", "rma.get");
        assertThatThrownBy(() -> Suite.select(List.of("rma.pot"))).hasMessageContaining("rma.pot");
    }

    private static void assertPasses(ShmemJob job, int nPes, String transport) {
        assertThat(Jobs.succeed(job.timeout(Duration.ofSeconds(280))))
                .contains("%d cases passed on %d PEs over %s%n"
                        .formatted(Suite.all().size(), nPes, transport));
    }

    private static void inThreads(int nPes, String settings, String filters) {
        List<Case> cases = Suite.select(filters.isEmpty() ? List.of() : List.of(filters.split(" ")));
        List<String> lines = new ArrayList<>();
        Shmem.runThreads(nPes, Jobs.config(settings), shmem -> Suite.run(shmem, cases, lines::add));
        assertThat(lines.getLast()).startsWith(cases.size() + " cases passed on " + nPes + " PEs");
    }
}
