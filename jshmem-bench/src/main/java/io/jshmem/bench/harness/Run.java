package io.jshmem.bench.harness;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.bench.result.CoreConditions;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.Percentile;
import io.jshmem.bench.result.ResultRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/** One benchmark at one type and size, on one PE: its parameters, its resources and its result rows. */
public final class Run {
    /** The figure that gives the bytes which one call allocates on the Java heap, in the lead's calling thread. */
    public static final String ALLOCATED = "allocated_bytes";

    /** An interpreted loop adds about 50 ns to a call. */
    private static final long TIER_MATTERS_BELOW_NS = 10_000;

    private static final List<Double> PERCENTS = List.of(0.0, 25.0, 50.0, 75.0, 90.0, 95.0, 99.0, 99.9, 100.0);

    private final Harness harness;
    private final Shmem shmem;
    private final String category;
    private final Benchmark benchmark;
    private final @Nullable CType type;
    private final long bytes;
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();
    final List<ResultRow> rows = new ArrayList<>();

    Run(Harness harness, String category, Benchmark benchmark, @Nullable CType type, long bytes) {
        this.harness = harness;
        this.shmem = harness.shmem;
        this.category = category;
        this.benchmark = benchmark;
        this.type = type;
        this.bytes = bytes;
    }

    public Shmem shmem() {
        return shmem;
    }

    public int myPe() {
        return shmem.myPe();
    }

    public int nPes() {
        return shmem.nPes();
    }

    public Pairing pairing() {
        return harness.pairing;
    }

    /** Returns the PE whose time a row gives: the first pair's caller if the benchmark needs a partner, else PE 0. */
    public int lead() {
        return benchmark.needsPartner ? harness.pairing.lead() : 0;
    }

    public boolean leads() {
        return myPe() == lead();
    }

    /** Tells whether this PE is the partner of the {@linkplain #lead lead}. */
    public boolean answersLead() {
        return partner() == lead();
    }

    /** Returns this PE's partner, or {@link Pairing#NONE}. */
    public int partner() {
        return harness.pairing.partner(myPe());
    }

    /** Returns the row's size. */
    public long bytes() {
        return bytes;
    }

    /** Returns the row's element type; {@code long} for a benchmark that has none. */
    public CType type() {
        return type == null ? CType.LONG : type;
    }

    /** Returns {@code --stride}. */
    public int stride() {
        return harness.rowOptions.stride();
    }

    /** Tells whether {@code --quick} was given. */
    public boolean quick() {
        return harness.rowOptions.quick();
    }

    /** Allocates an array that is freed when the row is done. Collective, as are the others like it. */
    public SymmetricLongArray longs(long length) {
        return own(shmem.heap().allocateLongs(length));
    }

    public SymmetricIntArray ints(long length) {
        return own(shmem.heap().allocateInts(length));
    }

    public SymmetricDoubleArray doubles(long length) {
        return own(shmem.heap().allocateDoubles(length));
    }

    /** Frees {@code array} when the row is done. */
    public <A extends SymmetricArray<?, ?>> A own(A array) {
        onClose(() -> shmem.heap().free(array));
        return array;
    }

    /** Runs {@code action} when the row is done or skipped, latest first. */
    public void onClose(Runnable action) {
        cleanUps.push(action);
    }

    /** Fails the whole run unless the two values are equal. */
    public void expect(long expected, long actual, String what) {
        if (expected != actual) {
            throw wrong(what + " is " + actual + ", but should be " + expected);
        }
    }

    /** Fails the whole run, saying what is wrong, unless {@code holds}. */
    public void check(boolean holds, String otherwise) {
        if (!holds) {
            throw wrong(otherwise);
        }
    }

    /** Returns the exception that fails the whole run. */
    public WrongResultException wrong(String what) {
        return new WrongResultException("wrong result on PE " + myPe() + " in " + benchmark.routine() + " "
                + benchmark.method() + " (" + (type == null ? "" : type.label() + ", ") + bytes + " bytes): " + what);
    }

    /** Warms up, samples and verifies a trial. Collective; every PE gets the row's mean, and PE 0 the rest too. */
    public ResultRow measure(Trial trial) {
        return measure(trial, benchmark.method());
    }

    /** As {@link #measure(Trial)}, for a row of another method. */
    public ResultRow measure(Trial trial, String method) {
        Sampler.Measurement found = harness.sample(trial);
        shmem.barrierAll();
        trial.verify.accept(found.calls());
        harness.verifyCalls(trial);
        Team world = shmem.world();
        double own = trial.calling ? found.meanNs() : 0;
        double leadsNs = ofLead(own);
        long callers = world.reduce(ReduceOp.SUM, trial.calling ? 1L : 0L);
        double averageNs = world.reduce(ReduceOp.SUM, own) / (double) callers;
        double slowestNs = world.reduce(ReduceOp.MAX, own);
        if (trial.combine != TimeReduction.FIRST || lead() != 0) {
            poolSamples(
                    switch (trial.combine) {
                        case FIRST -> leads();
                        case SLOWEST -> trial.calling && own >= slowestNs;
                        case MEAN, SUMMED_RATE -> trial.calling;
                    });
        }
        double meanNs = switch (trial.combine) {
            case FIRST -> leadsNs;
            case MEAN -> averageNs;
            case SLOWEST -> slowestNs;
            case SUMMED_RATE -> 1 / world.reduce(ReduceOp.SUM, trial.calling ? 1 / Math.max(own, 1e-3) : 0);
        };
        ResultRow row = withSpread(
                        row(method, bytes, meanNs).withSamples(found.batch(), found.samples()),
                        trial.combine == TimeReduction.SUMMED_RATE ? callers : 1)
                .withFigure(ALLOCATED, ofLead(found.allocatedBytes()));
        row = found.cores().addTo(row);
        if (callers > 1 && !benchmark.needsPartner) {
            row = row.withFigure(ResultRow.PE_MIN, world.reduce(ReduceOp.MIN, trial.calling ? own : slowestNs))
                    .withFigure(ResultRow.PE_MEAN, averageNs)
                    .withFigure(ResultRow.PE_MAX, slowestNs);
        }
        return found.compiled() || leadsNs > TIER_MATTERS_BELOW_NS ? row : row.withNote(ResultRow.NOT_COMPILED);
    }

    /** Runs {@code sampling}, in which a benchmark times its own calls, and returns its conditions. Collective. */
    public CoreConditions sample(Runnable sampling) {
        return harness.probe.around(true, sampling);
    }

    /** Returns the mean time of a trial that gives no row. Collective. */
    public double time(Trial trial) {
        return ofLead(harness.sample(trial).meanNs());
    }

    /** Returns the lead's value. Collective. */
    public double ofLead(double value) {
        return shmem.world().reduce(ReduceOp.SUM, leads() ? value : 0);
    }

    /** Returns a row that has only a mean. */
    public ResultRow row(double meanNs) {
        return row(benchmark.method(), bytes, meanNs);
    }

    /** Returns a row for calls that the benchmark timed itself, one per sample. */
    public ResultRow row(long[] sampleNs) {
        return row(benchmark.method(), bytes, sampleNs);
    }

    /** As {@link #row(long[])}, with another method and size. */
    public ResultRow row(String method, long size, long[] sampleNs) {
        Histogram histogram = harness.histogram;
        histogram.reset();
        for (long ns : sampleNs) {
            histogram.recordValue(Math.min(ns * 1000, histogram.getHighestTrackableValue()));
        }
        return withSpread(
                row(method, size, Arrays.stream(sampleNs).average().orElseThrow())
                        .withSamples(1, sampleNs.length),
                1);
    }

    /** Adds a row to the results. PE 0's rows are kept. */
    public void report(ResultRow row) {
        rows.add(row);
    }

    /** Adds the map of links to the results. PE 0's is kept. */
    public void report(LinkMap links) {
        harness.links = links;
    }

    void close() {
        cleanUps.forEach(Runnable::run);
    }

    /** As {@link #row(double)}, with another method and size. */
    public ResultRow row(String method, long size, double meanNs) {
        return ResultRow.of(category, benchmark.routine(), type == null ? "" : type.label(), method, size, meanNs)
                .withStride(benchmark.strided ? stride() : 0);
    }

    /** Gathers the samples of the PEs that pass true into the histogram of PE 0, as (value, count) pairs. */
    private void poolSamples(boolean counts) {
        Histogram histogram = harness.histogram;
        if (!counts) {
            histogram.reset();
        }
        List<Long> own = new ArrayList<>();
        for (HistogramIterationValue step : histogram.recordedValues()) {
            own.add(step.getValueIteratedTo());
            own.add(step.getCountAtValueIteratedTo());
        }
        SymmetricLongArray pairs = longs(shmem.world().reduce(ReduceOp.MAX, (long) own.size()));
        SymmetricLongArray fetched = longs(pairs.length());
        for (int i = 0; i < own.size(); i++) {
            pairs.setLocal(i, own.get(i));
        }
        shmem.barrierAll();
        for (int pe = 1; myPe() == 0 && pe < nPes(); pe++) {
            pairs.get(0, fetched, 0, pairs.length(), pe);
            for (long i = 0; i < fetched.length() && fetched.getLocal(i + 1) > 0; i += 2) {
                histogram.recordValueWithCount(fetched.getLocal(i), fetched.getLocal(i + 1));
            }
        }
    }

    private ResultRow withSpread(ResultRow row, long divisor) {
        harness.samples.accept(row, harness.histogram);
        List<Percentile> points = new ArrayList<>();
        for (double percent : PERCENTS) {
            Double ns = nsAt(row, percent, divisor);
            if (ns != null) {
                points.add(new Percentile(percent, ns));
            }
        }
        return row.withSpread(
                nsAt(row, 50, divisor), nsAt(row, 99, divisor), points.getLast().ns(), points);
    }

    /** Returns null unless at least one sample lies beyond the percentile. */
    private @Nullable Double nsAt(ResultRow row, double percent, long divisor) {
        double beyond = Math.min(percent, 100 - percent) / 100;
        return beyond > 0 && row.samples() < Math.round(1 / beyond)
                ? null
                : (double) harness.histogram.getValueAtPercentile(percent) / (1000 * divisor);
    }
}
