package io.jshmem.bench.routines;

import io.jshmem.ThreadLevel;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Thread support. */
public final class ThreadBenchmarks extends Category {
    private static final int MAX_THREADS = 1024;

    private final ChildJobs jobs;

    @Option(
            names = "--threads",
            split = ",",
            paramLabel = "N",
            description = "How many threads of a PE call at once in --test_threads. Default: 1,2,4.")
    private List<Integer> counts = new ArrayList<>();

    /** Takes the jobs that it shares with {@link SetupBenchmarks}. */
    public ThreadBenchmarks(ChildJobs jobs) {
        super("threads", "thread support, and several threads per PE");
        this.jobs = jobs;
    }

    @Override
    public List<Benchmark> benchmarks() {
        if (counts.stream().anyMatch(count -> count < 1 || count > MAX_THREADS)) {
            throw new IllegalArgumentException("--threads takes numbers from 1 to " + MAX_THREADS + ", not " + counts);
        }
        List<Benchmark> all = new ArrayList<>(List.of(
                jobs.timing(LifecycleProbe.INIT_THREAD, LifecycleProbe.INIT_THREAD),
                QueryTrials.of(
                        "shmem_query_thread",
                        shmem -> i -> QueryTrials.bit(shmem.threadLevel() == ThreadLevel.MULTIPLE),
                        run -> 1)));
        List<Integer> threads =
                counts.isEmpty() ? List.of(1, 2, 4) : counts.stream().distinct().toList();
        threads.forEach(count -> all.add(ThreadedCalls.puts(count)));
        threads.forEach(count -> all.add(ThreadedCalls.fetchAdds(count)));
        return all;
    }
}
