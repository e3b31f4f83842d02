package io.jshmem.bench.kernels;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.result.ResultRow;
import java.util.List;
import java.util.function.Function;

/** Times one run of each kernel on the slowest PE, and gives the items that all PEs handle in a second. */
public final class KernelBenchmarks extends Category {
    public KernelBenchmarks() {
        super("apps", "application kernels, one run on the slowest PE");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                benchmark("gups", "updates", RandomUpdates::gups),
                benchmark("histogram", "updates", RandomUpdates::histogram),
                benchmark("histogram", "large_atomics", "updates", HistogramKernel::byAtomics),
                benchmark("histogram", "large_aggregator", "updates", HistogramKernel::byAggregator),
                benchmark("index_gather", "gets", IndexGather::byGets),
                benchmark("index_gather", "aggregator", "gets", IndexGather::byAggregator),
                benchmark("integer_sort", "keys", IntegerSort::byPuts),
                benchmark("integer_sort", "aggregator", "keys", IntegerSort::byAggregator),
                benchmark("stencil", "cells", Stencil::new),
                benchmark("transpose", "elements", Transpose::new));
    }

    private static Benchmark benchmark(String name, String items, Function<Run, Kernel> setUp) {
        return benchmark(name, "kernel", items, setUp);
    }

    private static Benchmark benchmark(String name, String method, String items, Function<Run, Kernel> setUp) {
        return Benchmark.custom(name, method, run -> {
            Kernel kernel = setUp.apply(run);
            ResultRow row = run.measure(Trial.of(noResult(_ -> kernel.run()))
                    .batch(1)
                    .combine(TimeReduction.SLOWEST)
                    .verify(_ -> kernel.verify()));
            run.report(row.withFigure(
                    "million_" + items + "_per_s", 1e3 * kernel.items * run.nPes() / Math.max(1, row.meanNs())));
        });
    }
}
