package io.jshmem.bench.kernels;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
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
                benchmark("gups", "updates", context -> RandomUpdates.gups(context, 1 << 15)),
                benchmark("histogram", "updates", context -> RandomUpdates.histogram(context, 1 << 15)),
                benchmark(
                        "histogram",
                        "large_atomics",
                        "updates",
                        context -> HistogramKernel.byAtomics(context, 1 << 18)),
                benchmark(
                        "histogram",
                        "large_aggregator",
                        "updates",
                        context -> HistogramKernel.byAggregator(context, 1 << 18)),
                benchmark("index_gather", "gets", context -> IndexGather.byGets(context, 1 << 14)),
                benchmark("index_gather", "aggregator", "gets", context -> IndexGather.byAggregator(context, 1 << 14)),
                benchmark("integer_sort", "keys", context -> IntegerSort.byPuts(context, 1 << 16)),
                benchmark("integer_sort", "aggregator", "keys", context -> IntegerSort.byAggregator(context, 1 << 16)),
                benchmark("stencil", "cells", context -> new ArrayStencil(context, 128, 4)),
                benchmark("transpose", "elements", context -> new Transpose(context, 500)),
                benchmark("pipeline", "cells", context -> new Pipeline(context, 256)),
                benchmark("conjugate_gradient", "cells", context -> new ConjugateGradient(context, 64)));
    }

    private static Benchmark benchmark(String name, String items, Function<KernelContext, Kernel> setUp) {
        return benchmark(name, "kernel", items, setUp);
    }

    private static Benchmark benchmark(
            String name, String method, String items, Function<KernelContext, Kernel> setUp) {
        return Benchmark.custom(name, method, run -> {
            Kernel kernel = setUp.apply(new KernelContext(run.shmem(), run::onClose, run::wrong));
            ResultRow row = run.measure(Trial.of(noResult(_ -> kernel.run()))
                    .batch(1)
                    .combine(TimeReduction.SLOWEST)
                    .verify(_ -> kernel.verify()));
            run.report(row.withFigure(
                    "million_" + items + "_per_s", 1e3 * kernel.items * run.nPes() / Math.max(1, row.meanNs())));
        });
    }
}
