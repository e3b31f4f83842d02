package io.jshmem.bench.patterns;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.Cmp;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.array.Box;
import io.jshmem.array.DistributedDoubleArray;
import io.jshmem.array.Distribution;
import io.jshmem.array.LocalDoubleBlock;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import java.util.Arrays;
import java.util.function.ToLongFunction;

/**
 * The update of one layer of ghost cells of a cube. A cube that {@code wraps} is periodic in all dimensions, so some ghost cells mirror
 * their own PE's. Any other is cut and periodic only in the first dimension.
 */
final class GhostTrials {
    private static final int VERIFICATION_ROUNDS = 2;

    private interface CellVisitor {
        /** {@code mirrored} is the cell of the array whose value {@code cell} should have. */
        void visit(long[] cell, long[] mirrored);
    }

    private GhostTrials() {}

    static Trial update(Run run, int side, boolean wraps) {
        DistributedDoubleArray cube = cube(run, side, wraps);
        LocalDoubleBlock local = cube.local();
        return Trial.of(noResult(_ -> cube.updateGhosts()))
                .combine(TimeReduction.SLOWEST)
                .verifyCalls(VERIFICATION_ROUNDS, (round, calls) -> {
                    ToLongFunction<long[]> value = cell -> (cell[0] * side + cell[1]) * side + cell[2] + round;
                    forEachCell(
                            cube,
                            wraps,
                            (cell, _) -> local.set(
                                    cell, cube.localBox().contains(cell) ? (double) value.applyAsLong(cell) : -1));
                    calls.accept(1);
                    forEachCell(
                            cube,
                            wraps,
                            (cell, mirrored) ->
                                    run.expect(value.applyAsLong(mirrored), (long) local.get(cell), "a cell"));
                });
    }

    /** Each PE puts to the next, with a signal, as many bytes as PE 0 gets from other PEs in an update. */
    static Trial contiguous(Run run, int side) {
        DistributedDoubleArray cube = cube(run, side, false);
        long[] remote = {0};
        forEachCell(cube, false, (_, mirrored) -> remote[0] += cube.ownerOf(mirrored) == run.myPe() ? 0 : 1);
        long count = (long) run.ofLead((double) remote[0]);
        SymmetricDoubleArray source = run.doubles(count);
        SymmetricDoubleArray inbox = run.doubles(count);
        Signal arrived = run.longs(1).signal(0);
        source.fill(1);
        int next = (run.myPe() + 1) % run.nPes();
        long[] sent = {0};
        return Trial.of(_ -> {
                    inbox.putSignal(0, source, 0, count, arrived, SignalOp.ADD, 1, next);
                    return arrived.waitUntil(Cmp.GE, ++sent[0]);
                })
                .combine(TimeReduction.SLOWEST)
                .verify(_ ->
                        run.expect(count, (long) Arrays.stream(inbox.toArray()).sum(), "the cells received"));
    }

    private static DistributedDoubleArray cube(Run run, int side, boolean wraps) {
        Distribution cube = Distribution.of(side, side, side).ghosts(1);
        return DistributedArrayBenchmarks.create(
                run, wraps ? cube.periodic(0, 1, 2) : cube.periodic(0).grid(0, 1, 1));
    }

    private static void forEachCell(DistributedDoubleArray cube, boolean wraps, CellVisitor visitor) {
        Box box = cube.local().box();
        long side = cube.bounds().hi(0);
        long[] cell = new long[3];
        long[] mirrored = new long[3];
        for (long n = cube.localBox().isEmpty() ? 0 : box.size(); n > 0; n--) {
            long rest = n - 1;
            for (int d = 2; d >= 0; rest /= box.length(d--)) {
                cell[d] = box.lo(d) + rest % box.length(d);
                mirrored[d] = Math.floorMod(cell[d], side);
            }
            if (wraps || (cell[1] == mirrored[1] && cell[2] == mirrored[2])) {
                visitor.visit(cell, mirrored);
            }
        }
    }
}
