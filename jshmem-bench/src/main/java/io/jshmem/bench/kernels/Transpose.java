package io.jshmem.bench.kernels;

import io.jshmem.SymmetricDoubleArray;
import io.jshmem.bench.harness.Run;
import io.jshmem.layout.Layout;
import io.jshmem.layout.Layouts;
import java.util.Arrays;

/** Transposes a square matrix that is distributed by rows, with one put per PE whose layouts transpose the block. */
final class Transpose extends Kernel {
    private static final int ABOUT_ORDER = 500;

    private final int band;
    private final int order;
    private final double[] matrix;
    private final SymmetricDoubleArray transposed;
    private final Layout byRows;
    private final Layout byColumns;

    Transpose(Run run) {
        int band = Math.max(8, ABOUT_ORDER / run.nPes());
        super(run, (long) band * band * run.nPes());
        this.band = band;
        order = band * run.nPes();
        matrix = new double[band * order];
        Arrays.setAll(matrix, i -> element(run.myPe() * band + i / order, i % order));
        transposed = run.doubles(matrix.length);
        byRows = Layout.vector(band, band, order, Layout.DOUBLE);
        byColumns = Layout.hvector(band, 1, Double.BYTES, Layout.vector(band, 1, order, Layout.DOUBLE));
    }

    @Override
    public void run() {
        for (int step = 0; step < run.nPes(); step++) {
            int pe = (run.myPe() + step) % run.nPes();
            Layouts.put(transposed, (long) run.myPe() * band, byRows, matrix, pe * band, byColumns, pe);
        }
        run.shmem().barrierAll();
    }

    @Override
    public void verify() {
        double[] expected = new double[matrix.length];
        Arrays.setAll(expected, i -> element(i % order, run.myPe() * band + i / order));
        int wrong = Arrays.mismatch(expected, transposed.toArray());
        run.check(wrong < 0, "element " + wrong + " of this PE's band is not the transposed one");
    }

    private double element(int row, int column) {
        return (double) row * order + column + 1;
    }
}
