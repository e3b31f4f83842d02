package io.jshmem.bench.routines;

import io.jshmem.ThreadLevel;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import java.util.List;

/** Thread support. */
public final class ThreadBenchmarks implements Category {
    private final ChildJobs jobs;

    /** Takes the jobs that it shares with {@link SetupBenchmarks}. */
    public ThreadBenchmarks(ChildJobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public String name() {
        return "threads";
    }

    @Override
    public String summary() {
        return "thread support";
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                jobs.timing(LifecycleProbe.INIT_THREAD, LifecycleProbe.INIT_THREAD),
                Queries.of(
                        "shmem_query_thread",
                        shmem -> i -> Queries.bit(shmem.threadLevel() == ThreadLevel.MULTIPLE),
                        run -> 1));
    }
}
