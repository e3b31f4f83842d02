package io.jshmem.conformance;

import io.jshmem.Pending;
import io.jshmem.ReduceOp;
import io.jshmem.array.Box;
import io.jshmem.array.DistributedArray;
import io.jshmem.array.Distribution;
import io.jshmem.array.LocalBlock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes seeded random calls on a distributed array of a random distribution, and compares it after each with a serial model.
 * Every PE draws the same numbers, and keeps the whole model.
 */
final class DistributedArrayModel<D extends DistributedArray<D, J>, J> {
    private static final int[] MAX_LENGTH_BY_DIMENSIONS = {0, 40, 12, 7, 4, 2, 2, 2};

    private final CasePe pe;
    private final DistributedKind<D, J> kind;
    private final Random random;
    private final long[] shape;
    private final Box bounds;
    private final int width;
    private final int[] periodic;
    private final D array;
    private final long[] model;

    /** What this PE's ghost cells hold, by their position in {@link #stored}. */
    private final long[] ghosts;

    private final List<long[]> stored;

    DistributedArrayModel(CasePe pe, DistributedKind<D, J> kind, long seed) {
        this.pe = pe;
        this.kind = kind;
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        int dimensions = random.nextInt(12) == 0 ? random.nextInt(5, 8) : random.nextInt(1, 5);
        this.shape = random.longs(dimensions, 1, MAX_LENGTH_BY_DIMENSIONS[dimensions] + 1L)
                .toArray();
        if (random.nextInt(25) == 0) {
            shape[random.nextInt(dimensions)] = 0;
        }
        this.bounds = Box.of(new long[dimensions], shape);
        this.width = random.nextInt(dimensions > 5 ? 1 : dimensions > 3 ? 2 : 4)
                + (dimensions < 3 && random.nextInt(4) == 0 ? 6 : 0);
        this.periodic =
                IntStream.range(0, dimensions).filter(_ -> random.nextBoolean()).toArray();
        this.array = kind.creator().apply(pe.shmem, randomGrid().ghosts(width).periodic(periodic));
        this.model = new long[(int) bounds.size()];
        this.stored = cellsOf(array.localBox(), width);
        this.ghosts = new long[stored.size()];
    }

    /** {@code file} is null if the PEs share no directory. */
    void run(@Nullable Path file) {
        checkBlocks();
        checkLocalCells("create");
        store();
        List<Map.Entry<String, Runnable>> steps = new ArrayList<>(List.of(
                Map.entry("put", this::put),
                Map.entry("accumulate", this::accumulate),
                Map.entry("updateGhosts", this::updateGhosts),
                Map.entry("copyTo", () -> roundTrip(array::copyTo, other -> other.copyTo(array)))));
        if (file != null) {
            steps.add(Map.entry(
                    "save",
                    () -> roundTrip(
                            other -> {
                                array.save(file);
                                other.load(file);
                            },
                            other -> {
                                other.save(file);
                                array.load(file);
                            })));
        }
        Collections.shuffle(steps, random);
        check("local stores");
        for (Map.Entry<String, Runnable> step : steps) {
            step.getValue().run();
            check(step.getKey());
        }
        array.free();
    }

    private Distribution randomGrid() {
        int[] grid = new int[shape.length];
        if (random.nextBoolean()) {
            int free = random.nextInt(shape.length);
            int[] divisors = IntStream.rangeClosed(1, pe.n)
                    .filter(each -> pe.n % each == 0)
                    .toArray();
            grid[random.nextInt(shape.length)] = divisors[random.nextInt(divisors.length)];
            grid[free] = 0;
        }
        return Distribution.of(shape).grid(grid);
    }

    private void checkBlocks() {
        Expect.equal(bounds, array.bounds(), what("bounds"));
        Expect.equal(array.boxOf(pe.me), array.localBox(), what("the local box"));
        List<Box> boxes = IntStream.range(0, pe.n).mapToObj(array::boxOf).toList();
        Expect.equal(model.length, boxes.stream().mapToLong(Box::size).sum(), what("the cells of all blocks"));
        for (long[] cell : cellsOf(bounds, 0)) {
            Expect.that(boxes.get(array.ownerOf(cell)).contains(cell), "a cell is in its owner's block");
        }
        for (int d = 0; d < shape.length; d++) {
            int dimension = d;
            LongSummaryStatistics lengths = boxes.stream()
                    .mapToLong(box -> box.hi(dimension) - box.lo(dimension))
                    .summaryStatistics();
            Expect.that(lengths.getMax() - lengths.getMin() <= 1, what("blocks differ by at most one cell"));
        }
    }

    /** Gives new values to all cells, the ghost cells too. */
    private void store() {
        Arrays.setAll(model, _ -> random.nextInt(-500, 500));
        Arrays.setAll(ghosts, i -> 1000 + (i + model.length * 7L + pe.me) % 500);
        for (int i = 0; i < ghosts.length; i++) {
            // Reflection is too slow for every cell.
            if (i % 29 == 3) {
                kind.setByOverload(array.local(), stored.get(i), expected(i));
            } else {
                DistributedKind.set(array.local(), stored.get(i), expected(i));
            }
        }
    }

    /** Each PE writes its own slice of a box, whoever owns it. */
    private void put() {
        Box box = randomBox();
        int d = random.nextInt(shape.length);
        for (int writer = 0; writer < pe.n; writer++) {
            long[] lo = new long[shape.length];
            long[] hi = shape.clone();
            lo[d] = shape[d] * (pe.n - 1 - writer) / pe.n;
            hi[d] = shape[d] * (pe.n - writer) / pe.n;
            write(writer, box.intersect(Box.of(lo, hi)), (_, value) -> value, array::put);
        }
    }

    private void accumulate() {
        ReduceOp op = randomOperator();
        for (int writer = 0; writer < 2 * pe.n; writer++) {
            write(writer % pe.n, randomBox(), operator(op), (box, values) -> array.accumulate(op, box, values));
        }
    }

    private void write(int writer, Box box, LongBinaryOperator combine, BiConsumer<Box, J> call) {
        long[] values = random.longs(box.size() + 1, -100, 100).toArray();
        List<long[]> cells = cellsOf(box, 0);
        for (int i = 0; i < cells.size(); i++) {
            int position = position(cells.get(i));
            model[position] = combine.applyAsLong(model[position], values[i]);
        }
        if (writer == pe.me) {
            J source = kind.javaArray(values);
            call.accept(box, source);
            kind.elements().asSegment().apply(source).fill((byte) 1);
        }
    }

    /** Several updates with no barrier between them, while the cells change as soon as they may. */
    private void updateGhosts() {
        for (int round = 0; round < 3; round++) {
            if (random.nextInt(pe.n) == pe.me) {
                CasePe.compute();
            }
            checkLocalCells("a neighbour's start");
            for (int i = 0; i < ghosts.length && !array.localBox().isEmpty(); i++) {
                long[] mirrored = stored.get(i).clone();
                for (int d : periodic) {
                    mirrored[d] = Math.floorMod(mirrored[d], shape[d]);
                }
                ghosts[i] = bounds.contains(mirrored) ? model[position(mirrored)] : ghosts[i];
            }
            boolean blocking = (random.nextInt() >> pe.me & 1) == 0;
            Pending<?> update = blocking ? null : array.startUpdateGhosts();
            if (update == null) {
                array.updateGhosts();
            }
            Arrays.setAll(model, i -> model[i] + 1);
            cellsOf(array.localBox(), 0)
                    .forEach(cell -> DistributedKind.set(array.local(), cell, model[position(cell)]));
            if (update != null) {
                update.await();
            }
            checkLocalCells("an update of the ghost cells");
        }
    }

    /** Moves the cells to an array of another distribution, fills this one, and moves them back. Puts are in flight at each call. */
    private void roundTrip(Consumer<D> out, Consumer<D> back) {
        D other = kind.creator().apply(pe.shmem, randomGrid().ghosts(shape.length > 4 ? 0 : random.nextInt(2)));
        put();
        out.accept(other);
        checkBox(other, bounds, "a copy");
        long[] kept = model.clone();
        put();
        Arrays.fill(model, random.nextInt(-9, 9));
        kind.filler().accept(array, model.length == 0 ? 0 : model[0]);
        checkBox(array, bounds, "fill");
        pe.barrier();
        put();
        System.arraycopy(kept, 0, model, 0, kept.length);
        back.accept(other);
        checkBox(array, bounds, "the copy back");
        other.free();
    }

    /** No barrier comes first, as a collective must see all that was done before it. */
    private void check(String step) {
        ReduceOp op = randomOperator();
        long reduced = kind.reducer().apply(array, op).longValue();
        Arrays.stream(model)
                .reduce(operator(op))
                .ifPresent(expected -> Expect.equal(expected, reduced, what(op + " after " + step)));
        checkLocalCells(step);
        checkBox(array, randomBox(), step);
        List<Box> boxes = List.of(randomBox(), bounds, randomBox());
        List<Pending<J>> gets = boxes.stream()
                .map(box -> array.startGet(box, kind.javaArray(new long[(int) box.size()])))
                .toList();
        for (int i = 2; i >= 0; i--) {
            Expect.equal(valuesOf(boxes.get(i)), kind.values(gets.get(i).await()), what("startGet after " + step));
        }
        pe.barrier();
    }

    private void checkBox(D source, Box box, String step) {
        long[] expected = LongStream.concat(Arrays.stream(valuesOf(box)), LongStream.of(-7))
                .toArray();
        J out = kind.javaArray(Arrays.stream(expected).map(_ -> -7).toArray());
        source.get(box, out);
        Expect.equal(expected, kind.values(out), what("a get of " + box + " after " + step));
    }

    private void checkLocalCells(String step) {
        LocalBlock local = array.local();
        long[] expected =
                IntStream.range(0, ghosts.length).mapToLong(this::expected).toArray();
        Expect.equal(
                expected,
                stored.stream()
                        .mapToLong(cell -> DistributedKind.get(local, cell))
                        .toArray(),
                what("the local cells after " + step));
        Expect.equal(expected, kind.values(local.segment()), what("the segment after " + step));
        long last = IntStream.range(0, shape.length)
                .mapToLong(d -> (local.box().length(d) - 1) * local.stride(d))
                .sum();
        Expect.that(expected.length == 0 || last == expected.length - 1, what("the strides lead to the last cell"));
    }

    private long expected(int storedPosition) {
        long[] cell = stored.get(storedPosition);
        return array.localBox().contains(cell) ? model[position(cell)] : ghosts[storedPosition];
    }

    private ReduceOp randomOperator() {
        List<ReduceOp> operators = List.of(ReduceOp.SUM, ReduceOp.SUM, ReduceOp.MIN, ReduceOp.MAX, ReduceOp.XOR);
        return operators.get(random.nextInt(kind.elements().isFloating() ? 4 : 5));
    }

    private static LongBinaryOperator operator(ReduceOp op) {
        return switch (op) {
            case SUM -> Long::sum;
            case MIN -> Math::min;
            case MAX -> Math::max;
            default -> (a, b) -> a ^ b;
        };
    }

    private Box randomBox() {
        long[] lo = Arrays.stream(shape)
                .map(length -> random.nextLong(length / 2 + 1))
                .toArray();
        long[] hi = new long[shape.length];
        Arrays.setAll(hi, d -> shape[d] - random.nextLong(Math.max(1, shape[d] - lo[d])));
        return Box.of(lo, hi);
    }

    private long[] valuesOf(Box box) {
        return cellsOf(box, 0).stream().mapToLong(cell -> model[position(cell)]).toArray();
    }

    private int position(long[] cell) {
        long position = 0;
        for (int d = 0; d < shape.length; d++) {
            position = position * shape[d] + cell[d];
        }
        return (int) position;
    }

    /** Returns the cells of a box and of a margin around it, in row-major order. */
    private static List<long[]> cellsOf(Box box, int margin) {
        List<long[]> cells = List.of(new long[0]);
        for (int d = 0; d < box.dimensions(); d++) {
            List<long[]> longer = new ArrayList<>();
            for (long[] cell : cells) {
                for (long i = box.lo(d) - margin; i < box.hi(d) + margin; i++) {
                    longer.add(Arrays.copyOf(cell, d + 1));
                    longer.getLast()[d] = i;
                }
            }
            cells = longer;
        }
        return cells;
    }

    private String what(String part) {
        return part + " (" + kind.elements() + ", " + array.distribution() + ")";
    }
}
