package io.jshmem.bench.kernels;

import io.jshmem.LocalDoubles;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.layout.Layout;
import io.jshmem.layout.Layouts;

/** Transposes a square matrix that is distributed by rows, with one put per PE whose layouts transpose the block. */
final class Transpose extends Kernel {

    private final int band;
    private final int order;
    private final double[] matrix;
    private final SymmetricDoubleArray transposed;
    private final Layout byRows;
    private final Layout byColumns;

    Transpose(KernelContext context, int approximateOrder) {
        int band = Math.max(8, approximateOrder / context.nPes());
        super(context, (long) band * band * context.nPes());
        this.band = band;
        order = band * context.nPes();
        matrix = new double[band * order];
        int firstRow = context.myPe() * band;
        for (int row = 0; row < band; row++) {
            for (int column = 0; column < order; column++) {
                matrix[row * order + column] = element(firstRow + row, column);
            }
        }
        transposed = context.doubles(matrix.length);
        byRows = Layout.vector(band, band, order, Layout.DOUBLE);
        byColumns = Layout.hvector(band, 1, Double.BYTES, Layout.vector(band, 1, order, Layout.DOUBLE));
    }

    @Override
    void run() {
        for (int step = 0; step < context.nPes(); step++) {
            int pe = (context.myPe() + step) % context.nPes();
            Layouts.put(transposed, (long) context.myPe() * band, byRows, matrix, pe * band, byColumns, pe);
        }
        context.shmem().barrierAll();
    }

    @Override
    void verify() {
        LocalDoubles result = transposed.local();
        int firstRow = context.myPe() * band;
        for (int row = 0; row < band; row++) {
            for (int column = 0; column < order; column++) {
                if (result.get(row * order + column) != element(column, firstRow + row)) {
                    throw context.wrong(
                            "element (" + row + ", " + column + ") of this PE's band is not the transposed one");
                }
            }
        }
    }

    private double element(int row, int column) {
        return (double) row * order + column + 1;
    }
}
