package io.jshmem.bench.patterns;

import io.jshmem.ReduceOp;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.WarmUp;
import io.jshmem.bench.patterns.VectorSum.Strategy;
import io.jshmem.bench.result.CoreConditions;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Adds two vectors across the PEs in five ways, and times the scatter and the gather separately. */
public final class ScatterBenchmarks extends Category {
    private static final int LONGEST = 1 << 27;
    private static final int MAX_ITERATIONS = 1_000_000;

    @Option(names = "-s", paramLabel = "LENGTH", description = "--test_scatter: doubles in a vector (default 100000).")
    private int length = 100_000;

    @Option(
            names = "-f",
            paramLabel = "DIGITS",
            description = "--test_scatter: strategies (default 12345): 1 nonblocking scatter, 2 blocking scatter,"
                    + " 3 nonblocking sends, 4 blocking sends, 5 nonblocking sends of several pieces per PE.")
    private String strategies = "12345";

    @Option(
            names = "-i",
            paramLabel = "COUNT",
            description = "--test_scatter: timed iterations (default 100, or 10 with --quick).")
    private @Nullable Integer iterations;

    private boolean warm;

    public ScatterBenchmarks() {
        super("scatter", "a vector sum: out to the PEs (scatter) and back (gather), on the slowest PE");
    }

    @Override
    public List<Benchmark> benchmarks() {
        within("-s", length, LONGEST);
        within("-i", iterations == null ? 1 : iterations, MAX_ITERATIONS);
        if (!strategies.matches("[1-5]+")) {
            throw new IllegalArgumentException(
                    "-f is '" + strategies + "', but must be digits from 1 to 5, such as 135");
        }
        return strategies
                .chars()
                .distinct()
                .mapToObj(digit -> Strategy.values()[digit - '1'])
                .map(strategy -> Benchmark.custom("vector_sum", nameOf(strategy), run -> measure(run, strategy))
                        .type(CType.DOUBLE))
                .toList();
    }

    private static String nameOf(Strategy strategy) {
        return strategy.ordinal() + 1 + "_" + strategy.name().toLowerCase(Locale.ROOT);
    }

    private void measure(Run run, Strategy strategy) {
        long bytes = (long) length * Double.BYTES;
        ExchangeTrial.requireMemory(run, bytes, 8);
        VectorSum sum = new VectorSum(run, strategy, length);
        WarmUp.repeat(run, warm ? 300 : 1000, () -> {
            sum.prepare();
            sum.scatterOperands();
            sum.add();
            sum.collect();
        });
        warm = true;
        long[] out = new long[iterations != null ? iterations : run.quick() ? 10 : 100];
        long[] back = new long[out.length];
        CoreConditions cores = run.sample(() -> {
            for (int iteration = 0; iteration < out.length; iteration++) {
                sum.prepare();
                out[iteration] = slowest(run, sum::scatterOperands);
                sum.add();
                back[iteration] = slowest(run, sum::collect);
                sum.verify();
            }
        });
        run.report(cores.addTo(run.row(nameOf(strategy) + "_out", 2 * bytes, out)));
        run.report(cores.addTo(run.row(nameOf(strategy) + "_back", bytes, back)));
    }

    /** Starts a step on all PEs together, and returns the time of the slowest. */
    static long slowest(Run run, Runnable step) {
        run.shmem().syncAll();
        long start = System.nanoTime();
        step.run();
        return run.shmem().world().reduce(ReduceOp.MAX, System.nanoTime() - start);
    }
}
