package io.jshmem.bench.patterns;

import static io.jshmem.bench.harness.Operation.noResult;
import static io.jshmem.bench.patterns.DistributedArrayBenchmarks.ALIGNMENTS;

import io.jshmem.Codec;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricFloatArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.aggregate.Rpc;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The features that jshmem adds to OpenSHMEM, each next to an equivalent that uses only standard routines. */
public final class JavaLayerBenchmarks extends Category {
    private static final int ELEMENTS = 10_000;
    private static final int TABLE = 100_000;
    private static final int FLOATS = 1 << 20;

    /** How the elements of an indexed row move. */
    private enum Strategy {
        INDEXED,
        LOOP,
        CONTIGUOUS
    }

    public JavaLayerBenchmarks() {
        super("java", "indexed calls, Java arrays, aggregators and remote calls");
    }

    @Override
    public List<Benchmark> benchmarks() {
        return List.of(
                indexed("accumulate", "indexed", run -> accumulate(run, Strategy.INDEXED)),
                indexed("accumulate", "atomic_loop", run -> accumulate(run, Strategy.LOOP)),
                indexed("accumulate", "contiguous_put", run -> accumulate(run, Strategy.CONTIGUOUS)),
                indexed("get_indexed", "indexed", run -> get(run, Strategy.INDEXED)),
                indexed("get_indexed", "nbi_loop", run -> get(run, Strategy.LOOP)),
                indexed("get_indexed", "contiguous_get", run -> get(run, Strategy.CONTIGUOUS)),
                Benchmark.of("float_sum", "java_array", JavaLayerBenchmarks::javaSum)
                        .bytes((long) FLOATS * Float.BYTES),
                Benchmark.of("float_sum", "symmetric", JavaLayerBenchmarks::symmetricSum)
                        .bytes((long) FLOATS * Float.BYTES),
                Benchmark.of("push", "rate", JavaLayerBenchmarks::push).needsPartner(),
                Benchmark.of("remote_call", "round_trip", JavaLayerBenchmarks::remoteCall)
                        .needsPartner());
    }

    private static Benchmark indexed(String routine, String method, Function<Run, Trial> setUp) {
        return Benchmark.of(routine, method, setUp)
                .bytes((long) ELEMENTS * Long.BYTES)
                .needsPartner();
    }

    private static long[] indices(Strategy strategy) {
        return (strategy == Strategy.CONTIGUOUS
                        ? LongStream.range(0, ELEMENTS)
                        : new SplittableRandom(1).longs(ELEMENTS, 0, TABLE))
                .toArray();
    }

    private static Trial accumulate(Run run, Strategy strategy) {
        SymmetricLongArray table = run.longs(TABLE);
        long[] indices = indices(strategy);
        long[] values = LongStream.rangeClosed(1, ELEMENTS).toArray();
        int pe = run.partner();
        Trial trial = switch (strategy) {
            case INDEXED -> Trial.of(() -> table.accumulate(ReduceOp.SUM, indices, values, pe));
            case CONTIGUOUS -> Trial.of(() -> table.put(0, values, 0, ELEMENTS, pe));
            case LOOP ->
                Trial.of(() -> {
                    for (int i = 0; i < ELEMENTS; i++) {
                        table.atomicAdd(indices[i], values[i], pe);
                    }
                });
        };
        return trial.batch(1).finish(run.shmem()::quiet).onlyIf(run.leads()).verify(calls -> {
            long[] expected = new long[TABLE];
            for (int i = 0; run.answersLead() && i < ELEMENTS; i++) {
                expected[(int) indices[i]] += values[i] * (strategy == Strategy.CONTIGUOUS ? 1 : calls);
            }
            run.check(Arrays.equals(expected, table.toArray()), "the table differs from a serial sum");
        });
    }

    private static Trial get(Run run, Strategy strategy) {
        SymmetricLongArray table = run.longs(TABLE);
        table.setLocal(0, LongStream.rangeClosed(1, TABLE).toArray(), 0, TABLE);
        long[] indices = indices(strategy);
        long[] out = new long[ELEMENTS + (strategy == Strategy.CONTIGUOUS ? ALIGNMENTS : 0)];
        int[] start = {0};
        int pe = run.partner();
        Trial trial = switch (strategy) {
            case INDEXED -> Trial.of(() -> table.getIndexed(indices, out, pe));
            case CONTIGUOUS ->
                Trial.of(() -> {
                    start[0] = (start[0] + 1) % ALIGNMENTS;
                    table.get(0, out, start[0], ELEMENTS, pe);
                });
            case LOOP ->
                Trial.of(() -> {
                    for (int i = 0; i < ELEMENTS; i++) {
                        table.getNbi(indices[i], out, i, 1, pe);
                    }
                    run.shmem().quiet();
                });
        };
        return trial.batch(1)
                .before(() -> Arrays.fill(out, 0))
                .onlyIf(run.leads())
                .verify(_ -> {
                    for (int i = 0; run.leads() && i < ELEMENTS; i++) {
                        run.expect(indices[i] + 1, out[start[0] + i], "an element");
                    }
                });
    }

    private static Trial javaSum(Run run) {
        Team world = run.shmem().world();
        float[] array = new float[FLOATS];
        return sum(
                run, () -> world.reduce(ReduceOp.SUM, array), () -> Arrays.fill(array, run.myPe() + 1f), () -> array);
    }

    private static Trial symmetricSum(Run run) {
        Team world = run.shmem().world();
        SymmetricFloatArray array = run.own(run.shmem().heap().allocateFloats(FLOATS));
        return sum(
                run, () -> world.reduce(ReduceOp.SUM, array, array), () -> array.fill(run.myPe() + 1f), array::toArray);
    }

    /** Both are in place, on data that each PE has just written. */
    private static Trial sum(Run run, Runnable call, Runnable fill, Supplier<float[]> result) {
        return Trial.of(call)
                .batch(1)
                .combine(TimeReduction.SLOWEST)
                .before(() -> {
                    fill.run();
                    run.shmem().barrierAll();
                })
                .verify(_ -> {
                    float[] expected = new float[FLOATS];
                    Arrays.fill(expected, run.nPes() * (run.nPes() + 1) / 2f);
                    run.check(Arrays.equals(expected, result.get()), "the sums are wrong");
                });
    }

    /** The partner handles the items while it waits in a barrier. */
    private static Trial push(Run run) {
        long[] handled = {0};
        LongAggregator aggregator = LongAggregator.create(run.shmem().world(), (_, item) -> handled[0] += item);
        run.onClose(aggregator::close);
        int pe = run.partner();
        return Trial.of(noResult(_ -> aggregator.push(1, pe)))
                .onlyIf(run.leads())
                .afterRound(aggregator::drain)
                .verify(calls -> run.expect(run.answersLead() ? calls : 0, handled[0], "the number of items handled"));
    }

    private static Trial remoteCall(Run run) {
        long[] answered = {0};
        Rpc<byte[], byte[]> rpc = Rpc.create(run.shmem().world(), Codec.BYTE_ARRAY, Codec.BYTE_ARRAY, request -> {
            answered[0]++;
            return request;
        });
        run.onClose(rpc::close);
        byte[] nothing = {};
        int pe = run.partner();
        return Trial.of(_ -> rpc.call(nothing, pe).await().length)
                .onlyIf(run.leads())
                .afterRound(run.shmem()::syncAll)
                .verify(calls ->
                        run.expect(run.answersLead() ? calls : 0, answered[0], "the number of calls answered"));
    }
}
