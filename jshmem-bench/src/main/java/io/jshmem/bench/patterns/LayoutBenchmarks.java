package io.jshmem.bench.patterns;

import io.jshmem.SymmetricDoubleArray;
import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import io.jshmem.layout.Layout;
import io.jshmem.layout.Layouts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** PE 0 spreads packed doubles over a part of its partner's array, and quiets: by layout, and by one put a block. */
public final class LayoutBenchmarks implements Category {
    private static final int ROWS = 1024;
    private static final int COLUMNS = 100;
    private static final int FACE = 64;
    private static final int TRIANGLE = 256;
    private static final int RECORDS = 1024;
    private static final int RECORD_DOUBLES = 8;
    private static final int FLUSH_BYTES = 32 << 20;

    /** A part of an array, both as a layout and as blocks worked out by hand. */
    private record Part(String name, Layout layout, List<Block> blocks) {
        static Part of(String name, Layout layout, int blocks, IntUnaryOperator start, IntUnaryOperator length) {
            return new Part(
                    name,
                    layout,
                    IntStream.range(0, blocks)
                            .mapToObj(i -> new Block(start.applyAsInt(i), length.applyAsInt(i)))
                            .toList());
        }
    }

    private record Block(int start, int length) {}

    private interface Way {
        Operation call(Part part, SymmetricDoubleArray array, double[] values, int pe);
    }

    @Override
    public String name() {
        return "layouts";
    }

    @Override
    public String summary() {
        return "noncontiguous puts, by layout and block by block";
    }

    @Override
    public List<Benchmark> benchmarks() {
        List<Benchmark> all = new ArrayList<>();
        Part column = Part.of("column", Layout.vector(ROWS, 1, COLUMNS, Layout.DOUBLE), ROWS, i -> i * COLUMNS, _ -> 1);
        for (boolean flushed : new boolean[] {false, true}) {
            all.add(benchmark(column, "strided", flushed, LayoutBenchmarks::strided));
            for (Part part : List.of(column, face(), triangle(true), triangle(false), records())) {
                all.add(benchmark(part, "layout", flushed, LayoutBenchmarks::byLayout));
                all.add(benchmark(part, "per_block", flushed, LayoutBenchmarks::perBlock));
            }
        }
        return all;
    }

    /** The face across the fastest axis of a cube with one layer of ghost cells. */
    private static Part face() {
        int edge = FACE + 2;
        Layout line = Layout.vector(FACE, 1, edge, Layout.DOUBLE);
        Layout layout = Layout.hvector(FACE, 1, (long) edge * edge * Double.BYTES, line);
        return Part.of("face", layout, FACE * FACE, i -> i / FACE * edge * edge + i % FACE * edge, _ -> 1);
    }

    private static Part triangle(boolean upper) {
        IntUnaryOperator start = row -> row * TRIANGLE + (upper ? row : 0);
        IntUnaryOperator length = row -> upper ? TRIANGLE - row : row + 1;
        Layout layout = Layout.indexed(
                IntStream.range(0, TRIANGLE).map(length).asLongStream().toArray(),
                IntStream.range(0, TRIANGLE).map(start).asLongStream().toArray(),
                Layout.DOUBLE);
        return Part.of(upper ? "upper_triangle" : "lower_triangle", layout, TRIANGLE, start, length);
    }

    /** Three coordinates and one more field of each 64-byte record. */
    private static Part records() {
        Layout fields = Layout.struct(new long[] {3, 1}, new long[] {0, 5 * Double.BYTES}, Layout.DOUBLE, Layout.LONG);
        Layout layout = Layout.contiguous(RECORDS, Layout.resized(fields, 0, RECORD_DOUBLES * Double.BYTES));
        return Part.of(
                "records", layout, 2 * RECORDS, i -> i / 2 * RECORD_DOUBLES + i % 2 * 5, i -> i % 2 == 0 ? 3 : 1);
    }

    private static Operation byLayout(Part part, SymmetricDoubleArray array, double[] values, int pe) {
        Layout layout = part.layout;
        Layout packed = Layout.contiguous(values.length, Layout.DOUBLE);
        return _ -> {
            Layouts.put(array, layout, values, packed, pe);
            return 0;
        };
    }

    private static Operation strided(Part part, SymmetricDoubleArray array, double[] values, int pe) {
        int stride = part.blocks.get(1).start;
        return _ -> {
            array.putStrided(0, stride, values, 0, 1, values.length, pe);
            return 0;
        };
    }

    private static Operation perBlock(Part part, SymmetricDoubleArray array, double[] values, int pe) {
        int[] starts = part.blocks.stream().mapToInt(Block::start).toArray();
        int[] lengths = part.blocks.stream().mapToInt(Block::length).toArray();
        return _ -> {
            for (int block = 0, from = 0; block < starts.length; from += lengths[block++]) {
                array.put(starts[block], values, from, lengths[block], pe);
            }
            return 0;
        };
    }

    private static Benchmark benchmark(Part part, String method, boolean flushed, Way way) {
        return Benchmark.of("layout_" + part.name, flushed ? method + "_flushed" : method, run -> {
                    SymmetricDoubleArray array = run.doubles(part.layout.trueUpperBound() / Double.BYTES);
                    double[] values = new double[(int) (part.layout.size() / Double.BYTES)];
                    Arrays.setAll(values, i -> i + 1);
                    Trial trial = Trial.of(way.call(part, array, values, run.partner()))
                            .then(run.shmem()::quiet)
                            .onlyIf(run.myPe() == 0)
                            .verify(_ -> verify(run, part, array, values));
                    return flushed ? trial.batch(1).before(flusher(run)) : trial;
                })
                .type(CType.DOUBLE)
                .bytes(part.layout.size())
                .needsPartner();
    }

    /** Java has no instruction that flushes a cache line, so other data pushes the lines out. */
    private static Runnable flusher(Run run) {
        byte[] other = new byte[run.myPe() == 0 ? FLUSH_BYTES : 0];
        return () -> {
            for (int line = 0; line < other.length; line += 64) {
                other[line]++;
            }
        };
    }

    private static void verify(Run run, Part part, SymmetricDoubleArray array, double[] values) {
        double[] expected = new double[(int) array.length()];
        if (run.partner() == 0) {
            int from = 0;
            for (Block block : part.blocks) {
                System.arraycopy(values, from, expected, block.start, block.length);
                from += block.length;
            }
        }
        int wrong = Arrays.mismatch(expected, array.toArray());
        run.check(wrong < 0, "element " + wrong + " differs from what was put");
    }
}
