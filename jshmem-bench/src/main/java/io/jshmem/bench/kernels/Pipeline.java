package io.jshmem.bench.kernels;

import io.jshmem.Cmp;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricLongArray;

/**
 * A wavefront over a grid that is distributed by columns. A cell depends on those above it and to its left, so a PE
 * starts a row when its left neighbour has sent that row's last cell. The boundary changes with every run.
 */
final class Pipeline extends Kernel {
    private final int rows;
    private final int columns;
    private final int width;
    private final double[] grid;
    private final SymmetricDoubleArray leftEdge;
    private final SymmetricLongArray rowsReady;
    private long runs;

    Pipeline(KernelContext context, int rows) {
        super(context, (long) rows * (rows / 2));
        this.rows = rows;
        columns = rows / 2;
        width = columns + 1;
        grid = new double[(rows + 1) * width];
        leftEdge = context.doubles(rows + 1L);
        rowsReady = context.longs(1);
    }

    @Override
    void run() {
        int myPe = context.myPe();
        long rowsBefore = runs++ * rows;
        for (int column = 0; column <= columns; column++) {
            grid[column] = exact(0, column);
        }
        for (int row = 1; row <= rows; row++) {
            if (myPe == 0) {
                grid[row * width] = exact(row, 0);
            } else {
                rowsReady.waitUntil(0, Cmp.GE, rowsBefore + row);
                grid[row * width] = leftEdge.getLocal(row);
            }
            sweep(row * width + 1, (row + 1) * width);
            if (myPe + 1 < context.nPes()) {
                leftEdge.put(row, grid[row * width + columns], myPe + 1);
                context.shmem().fence();
                rowsReady.put(0, rowsBefore + row, myPe + 1);
            }
        }
        context.shmem().barrierAll();
    }

    private void sweep(int start, int end) {
        double left = grid[start - 1];
        for (int i = start; i < end; i++) {
            left += grid[i - width] - grid[i - width - 1];
            grid[i] = left;
        }
    }

    @Override
    void verify() {
        for (int row = 1; row <= rows; row++) {
            double first = exact(row, 0);
            for (int column = 1; column <= columns; column++) {
                context.check(grid[row * width + column] == first + column, "a cell differs from the exact solution");
            }
        }
    }

    private double exact(int row, int column) {
        return (double) runs + row + (double) context.myPe() * columns + column;
    }
}
