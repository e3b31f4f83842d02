package io.jshmem.bench.harness;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.bench.routines.AtomicBenchmarks;
import io.jshmem.bench.routines.CollectiveBenchmarks;
import io.jshmem.bench.routines.LockBenchmarks;
import io.jshmem.bench.routines.RemoteBenchmarks;
import io.jshmem.bench.routines.SignalingBenchmarks;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the real benchmarks with a loop that leaves their calls out, as a compiler or a broken library might. */
class VerificationTest {
    /** Routines whose calls leave no trace, or whose traces cancel. */
    private static final String TRACELESS =
            "shmem_(g|signal_fetch|barrier.*|sync.*|atomic_(fetch|fetch_nbi|compare_swap.*|.*xor.*))";

    private static final class IdleLoop implements TimedLoop {
        @Override
        public void load(Operation call, Runnable then) {}

        @Override
        public void run(int from, int to) {}
    }

    static List<String> names() {
        return benchmarks().map(VerificationTest::name).toList();
    }

    @ParameterizedTest
    @MethodSource("names")
    void dataThatWasNotMovedFailsTheRun(String name) {
        Benchmark benchmark =
                benchmarks().filter(one -> name(one).equals(name)).findFirst().orElseThrow();

        assertThatThrownBy(() -> Shmem.runThreads(2, Findings.SMALL_HEAP, shmem -> {
                    try (Harness harness = new Harness(shmem, Findings.sizes(64, 64), Findings.COLD, (_, _) -> {})) {
                        harness.loops = IdleLoop::new;
                        harness.run("test", benchmark);
                    }
                }))
                .rootCause()
                .isInstanceOf(WrongResultException.class)
                .hasMessageContainingAll("wrong result on PE", name, "but should be");
    }

    private static Stream<Benchmark> benchmarks() {
        return Stream.of(
                        new RemoteBenchmarks(),
                        new AtomicBenchmarks(),
                        new SignalingBenchmarks(),
                        new CollectiveBenchmarks(),
                        new LockBenchmarks())
                .flatMap(category -> category.benchmarks().stream())
                .filter(benchmark -> !benchmark.routine().matches(TRACELESS))
                .filter(benchmark -> !name(benchmark).endsWith("_lock latency"));
    }

    private static String name(Benchmark benchmark) {
        return benchmark.routine() + " " + benchmark.method();
    }
}
