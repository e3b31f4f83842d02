package io.jshmem.bench.patterns;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.array.Box;
import io.jshmem.array.DistributedDoubleArray;
import io.jshmem.array.Distribution;
import io.jshmem.array.LocalDoubleBlock;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import io.jshmem.bench.harness.WarmUp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;

/** One sweep of a 7-point stencil over a cube, on PE 0 alone. */
final class BlockStencilTrials {
    private static final int SIDE = 64;
    private static final int PADDED = SIDE + 2;
    private static final long WARM_UP_MS = 500;

    private BlockStencilTrials() {}

    static Trial onLocalBlock(Run run) {
        Distribution shape = Distribution.of((long) SIDE * run.nPes(), SIDE, SIDE)
                .grid(0, 1, 1)
                .ghosts(1);
        DistributedDoubleArray source = DistributedArrayBenchmarks.create(run, shape);
        LocalDoubleBlock in = source.local();
        LocalDoubleBlock out = DistributedArrayBenchmarks.create(run, shape).local();
        in.segment().copyFrom(MemorySegment.ofArray(input()));
        Box mine = source.localBox();
        // The first calls run a loop that was replaced on the stack, and that keeps all its checks.
        WarmUp.repeat(run, WARM_UP_MS, () -> {
            if (run.leads()) {
                sweep(in, out, mine);
            }
        });
        return Trial.of(noResult(_ -> sweep(in, out, mine)))
                .onlyIf(run.leads())
                .verify(_ -> verify(run, out.segment().toArray(ValueLayout.JAVA_DOUBLE)));
    }

    static Trial onJavaArray(Run run) {
        double[] in = input();
        double[] out = new double[in.length];
        int side = (int) Math.round(Math.cbrt(in.length));
        return Trial.of(noResult(_ -> sweep(in, out, side))).onlyIf(run.leads()).verify(_ -> verify(run, out));
    }

    private static void sweep(LocalDoubleBlock in, LocalDoubleBlock out, Box mine) {
        for (long i = mine.lo(0); i < mine.hi(0); i++) {
            for (long j = mine.lo(1); j < mine.hi(1); j++) {
                for (long k = mine.lo(2); k < mine.hi(2); k++) {
                    out.set(
                            i,
                            j,
                            k,
                            0.25 * in.get(i, j, k)
                                    + 0.125
                                            * (in.get(i - 1, j, k)
                                                    + in.get(i + 1, j, k)
                                                    + in.get(i, j - 1, k)
                                                    + in.get(i, j + 1, k)
                                                    + in.get(i, j, k - 1)
                                                    + in.get(i, j, k + 1)));
                }
            }
        }
    }

    private static void sweep(double[] in, double[] out, int side) {
        int plane = side * side;
        for (int i = 1; i < side - 1; i++) {
            for (int j = 1; j < side - 1; j++) {
                int row = i * plane + j * side;
                for (int at = row + 1; at < row + side - 1; at++) {
                    out[at] = 0.25 * in[at]
                            + 0.125
                                    * (in[at - plane]
                                            + in[at + plane]
                                            + in[at - side]
                                            + in[at + side]
                                            + in[at - 1]
                                            + in[at + 1]);
                }
            }
        }
    }

    private static double[] input() {
        return IntStream.range(0, PADDED * PADDED * PADDED)
                .mapToDouble(at -> (double) at * at)
                .toArray();
    }

    /** Two neighbours at a distance s add up to twice the cell plus 2 s^2. */
    private static void verify(Run run, double[] out) {
        double added = (1 + Math.pow(PADDED, 2) + Math.pow(PADDED, 4)) / 4;
        long right = IntStream.range(0, out.length)
                .filter(at -> out[at] == (double) at * at + added)
                .count();
        run.expect(run.leads() ? SIDE * SIDE * SIDE : 0, right, "the number of cells with the right value");
    }
}
