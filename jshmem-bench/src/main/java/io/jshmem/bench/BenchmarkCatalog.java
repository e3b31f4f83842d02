package io.jshmem.bench;

import io.jshmem.bench.harness.Category;
import io.jshmem.bench.kernels.KernelBenchmarks;
import io.jshmem.bench.links.LinkBenchmarks;
import io.jshmem.bench.patterns.DistributedArrayBenchmarks;
import io.jshmem.bench.patterns.ExchangeBenchmarks;
import io.jshmem.bench.patterns.JavaLayerBenchmarks;
import io.jshmem.bench.patterns.LayoutBenchmarks;
import io.jshmem.bench.patterns.ScatterBenchmarks;
import io.jshmem.bench.patterns.TeamScalingBenchmarks;
import io.jshmem.bench.routines.AtomicBenchmarks;
import io.jshmem.bench.routines.ChildJobs;
import io.jshmem.bench.routines.CollectiveBenchmarks;
import io.jshmem.bench.routines.ContextBenchmarks;
import io.jshmem.bench.routines.LockBenchmarks;
import io.jshmem.bench.routines.MemoryBenchmarks;
import io.jshmem.bench.routines.OrderingBenchmarks;
import io.jshmem.bench.routines.RemoteBenchmarks;
import io.jshmem.bench.routines.ScalingBenchmarks;
import io.jshmem.bench.routines.SetupBenchmarks;
import io.jshmem.bench.routines.SignalingBenchmarks;
import io.jshmem.bench.routines.TeamBenchmarks;
import io.jshmem.bench.routines.ThreadBenchmarks;
import io.jshmem.bench.routines.WaitBenchmarks;
import java.util.List;

/** Every category, in the order in which they run. */
final class BenchmarkCatalog {
    private BenchmarkCatalog() {}

    static List<Category> categories() {
        ChildJobs jobs = new ChildJobs();
        return List.of(
                new SetupBenchmarks(jobs),
                new ThreadBenchmarks(jobs),
                new MemoryBenchmarks(),
                new TeamBenchmarks(),
                new ContextBenchmarks(),
                new RemoteBenchmarks(),
                new AtomicBenchmarks(),
                new SignalingBenchmarks(),
                new CollectiveBenchmarks(),
                new WaitBenchmarks(),
                new OrderingBenchmarks(),
                new LockBenchmarks(),
                new LayoutBenchmarks(),
                new ExchangeBenchmarks(),
                new ScatterBenchmarks(),
                new DistributedArrayBenchmarks(),
                new JavaLayerBenchmarks(),
                new TeamScalingBenchmarks(),
                new ScalingBenchmarks(),
                new KernelBenchmarks(),
                new LinkBenchmarks());
    }
}
