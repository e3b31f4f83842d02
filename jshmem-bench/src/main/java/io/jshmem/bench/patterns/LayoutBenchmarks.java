package io.jshmem.bench.patterns;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.SymmetricDoubleArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import io.jshmem.layout.Layout;
import io.jshmem.layout.Layouts;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Packed doubles to and from a part of a partner's array, by layout and by one call per block; and packing alone. */
public final class LayoutBenchmarks extends Category {
    private static final int ROWS = 1024;
    private static final int COLUMNS = 100;
    private static final int FACE = 64;
    private static final int TRIANGLE = 256;
    private static final int RECORDS = 1024;
    private static final int RECORD_DOUBLES = 8;
    private static final int VERIFICATION_ROUNDS = 3;
    private static final int CHUNK_BYTES = 4096;

    /** A part of an array, both as a layout and as blocks worked out by hand. */
    private record Part(String name, Layout layout, int blocks, IntUnaryOperator start, IntUnaryOperator length) {
        int[] starts() {
            return IntStream.range(0, blocks).map(start).toArray();
        }

        int[] lengths() {
            return IntStream.range(0, blocks).map(length).toArray();
        }

        /** Returns the doubles that are moved. */
        double[] values() {
            return IntStream.rangeClosed(1, (int) (layout.size() / Double.BYTES))
                    .asDoubleStream()
                    .toArray();
        }

        /** Returns an array that has these values in this part, and zeros elsewhere. */
        double[] spread(double[] values) {
            double[] whole = new double[(int) (layout.trueUpperBound() / Double.BYTES)];
            for (int block = 0, from = 0; block < blocks; from += length.applyAsInt(block++)) {
                System.arraycopy(values, from, whole, start.applyAsInt(block), length.applyAsInt(block));
            }
            return whole;
        }
    }

    private interface Strategy {
        Operation call(Part part, SymmetricDoubleArray array, double[] values, int pe);
    }

    private final CacheFlusher caches = new CacheFlusher();

    public LayoutBenchmarks() {
        super("layouts", "noncontiguous puts, gets and packing, by layout and block by block");
    }

    @Override
    public List<Benchmark> benchmarks() {
        List<Benchmark> all = new ArrayList<>();
        Part column =
                new Part("column", Layout.vector(ROWS, 1, COLUMNS, Layout.DOUBLE), ROWS, i -> i * COLUMNS, _ -> 1);
        List<Part> parts = List.of(column, face(), triangle(true), triangle(false), records());
        for (boolean flushed : new boolean[] {false, true}) {
            all.add(benchmark(column, "strided", flushed, LayoutBenchmarks::strided));
            for (Part part : parts) {
                all.add(benchmark(part, "layout", flushed, LayoutBenchmarks::byLayout));
                all.add(benchmark(part, "per_block", flushed, LayoutBenchmarks::perBlock));
            }
        }
        for (Part part : parts) {
            all.add(reading(part, "layout_get", LayoutBenchmarks::getByLayout));
            all.add(reading(part, "per_block_get", LayoutBenchmarks::getPerBlock));
            all.add(packing(part, true));
            all.add(packing(part, false));
        }
        return all;
    }

    /** The face across the fastest axis of a cube with one layer of ghost cells. */
    private static Part face() {
        int edge = FACE + 2;
        Layout line = Layout.vector(FACE, 1, edge, Layout.DOUBLE);
        Layout layout = Layout.hvector(FACE, 1, (long) edge * edge * Double.BYTES, line);
        return new Part("face", layout, FACE * FACE, i -> i / FACE * edge * edge + i % FACE * edge, _ -> 1);
    }

    private static Part triangle(boolean upper) {
        IntUnaryOperator start = row -> row * TRIANGLE + (upper ? row : 0);
        IntUnaryOperator length = row -> upper ? TRIANGLE - row : row + 1;
        Layout layout = Layout.indexed(
                IntStream.range(0, TRIANGLE).map(length).asLongStream().toArray(),
                IntStream.range(0, TRIANGLE).map(start).asLongStream().toArray(),
                Layout.DOUBLE);
        return new Part(upper ? "upper_triangle" : "lower_triangle", layout, TRIANGLE, start, length);
    }

    /** Three coordinates and one more field of each 64-byte record. */
    private static Part records() {
        Layout fields = Layout.struct(new long[] {3, 1}, new long[] {0, 5 * Double.BYTES}, Layout.DOUBLE, Layout.LONG);
        Layout layout = Layout.contiguous(RECORDS, Layout.resized(fields, 0, RECORD_DOUBLES * Double.BYTES));
        return new Part(
                "records", layout, 2 * RECORDS, i -> i / 2 * RECORD_DOUBLES + i % 2 * 5, i -> i % 2 == 0 ? 3 : 1);
    }

    private static Operation byLayout(Part part, SymmetricDoubleArray array, double[] values, int pe) {
        Layout layout = part.layout;
        Layout packed = Layout.contiguous(values.length, Layout.DOUBLE);
        return noResult(_ -> Layouts.put(array, layout, values, packed, pe));
    }

    private static Operation strided(Part part, SymmetricDoubleArray array, double[] values, int pe) {
        int stride = part.start.applyAsInt(1);
        return noResult(_ -> array.putStrided(0, stride, values, 0, 1, values.length, pe));
    }

    private static Operation perBlock(Part part, SymmetricDoubleArray array, double[] values, int pe) {
        int[] starts = part.starts();
        int[] lengths = part.lengths();
        return _ -> {
            for (int block = 0, from = 0; block < starts.length; from += lengths[block++]) {
                array.put(starts[block], values, from, lengths[block], pe);
            }
            return 0;
        };
    }

    private static Operation getByLayout(Part part, SymmetricDoubleArray array, double[] values, int pe) {
        Layout layout = part.layout;
        Layout packed = Layout.contiguous(values.length, Layout.DOUBLE);
        return noResult(_ -> Layouts.get(array, layout, values, packed, pe));
    }

    private static Operation getPerBlock(Part part, SymmetricDoubleArray array, double[] values, int pe) {
        int[] starts = part.starts();
        int[] lengths = part.lengths();
        return _ -> {
            for (int block = 0, to = 0; block < starts.length; to += lengths[block++]) {
                array.get(starts[block], values, to, lengths[block], pe);
            }
            return 0;
        };
    }

    private static Benchmark reading(Part part, String method, Strategy strategy) {
        return of(part, method, run -> {
                    double[] whole = part.spread(part.values());
                    SymmetricDoubleArray array = run.doubles(whole.length);
                    array.setLocal(0, whole, 0, run.answersLead() ? whole.length : 0);
                    double[] values = new double[part.values().length];
                    return Trial.of(strategy.call(part, array, values, run.partner()))
                            .onlyIf(run.leads())
                            .verify(_ -> verify(run, run.leads() ? part.values() : new double[values.length], values));
                })
                .needsPartner();
    }

    /** Packs or unpacks the whole part in this PE's own memory, a chunk at a time. */
    private static Benchmark packing(Part part, boolean pack) {
        return of(part, pack ? "pack" : "unpack", run -> {
            double[] values = pack ? new double[part.values().length] : part.values();
            double[] whole = part.spread(pack ? part.values() : new double[values.length]);
            MemorySegment spread = MemorySegment.ofArray(whole);
            MemorySegment packed = MemorySegment.ofArray(values);
            MemorySegment[] chunks = LongStream.iterate(0, at -> at < packed.byteSize(), at -> at + CHUNK_BYTES)
                    .mapToObj(at -> packed.asSlice(at, Math.min(CHUNK_BYTES, packed.byteSize() - at)))
                    .toArray(MemorySegment[]::new);
            Layout layout = part.layout;
            return Trial.of(_ -> {
                        long done = 0;
                        for (MemorySegment chunk : chunks) {
                            done += pack ? layout.pack(spread, 0, done, chunk) : layout.unpack(spread, 0, done, chunk);
                        }
                        return done;
                    })
                    .onlyIf(run.leads())
                    .verify(_ -> {
                        if (run.leads()) {
                            verify(run, part.values(), values);
                            verify(run, part.spread(values), whole);
                        }
                    });
        });
    }

    private Benchmark benchmark(Part part, String method, boolean flushed, Strategy strategy) {
        return of(part, flushed ? method + "_flushed" : method, run -> {
                    double[] values = part.values();
                    double[] expected = part.spread(run.answersLead() ? values : new double[values.length]);
                    SymmetricDoubleArray array = run.doubles(expected.length);
                    Trial trial = Trial.of(strategy.call(part, array, values, run.partner()))
                            .then(run.shmem()::quiet)
                            .onlyIf(run.leads())
                            .verify(_ -> verify(run, expected, array.toArray()))
                            .verifyCalls(VERIFICATION_ROUNDS, (round, calls) -> {
                                array.localSegment().fill((byte) 0);
                                run.shmem().barrierAll();
                                calls.accept(1);
                                run.shmem().syncAll();
                                verify(run, expected, array.toArray());
                            });
                    return flushed ? trial.batch(1).before(caches.flusher(run)) : trial;
                })
                .needsPartner();
    }

    private static Benchmark of(Part part, String method, Function<Run, Trial> setUp) {
        return Benchmark.of("layout_" + part.name, method, setUp)
                .type(CType.DOUBLE)
                .bytes(part.layout.size());
    }

    private static void verify(Run run, double[] expected, double[] actual) {
        int wrong = Arrays.mismatch(expected, actual);
        run.check(wrong < 0, "element " + wrong + " differs from what was moved");
    }
}
