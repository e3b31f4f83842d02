package io.jshmem.bench.kernels;

import io.jshmem.SymmetricDoubleArray;

/** The stencil on Java arrays. The halos pass through a symmetric array. */
final class ArrayStencil extends Stencil {
    private final SymmetricDoubleArray halos;
    private double[] cells = new double[width * width];
    private double[] next = new double[width * width];

    /** Steps alternate between two halos, so that a PE that is one step ahead overwrites nothing that is still needed. */
    private int parity;

    ArrayStencil(KernelContext context, int tile, int steps) {
        super(context, tile, steps);
        halos = context.doubles(8L * tile);
    }

    @Override
    void reset(int row) {
        for (int column = 1; column <= tile; column++) {
            cells[at(row, column)] = rowWave[row] * columnWave[column];
        }
    }

    @Override
    void step() {
        exchangeHalo();
        for (int row = 1; row <= tile; row++) {
            relax(cells, next, at(row, 1), at(row, tile + 1));
        }
        double[] done = next;
        next = cells;
        cells = done;
        parity ^= 1;
    }

    @Override
    double cell(int index) {
        return cells[index];
    }

    private void exchangeHalo() {
        // The sides of a halo, each named for where it lies as the receiver sees it.
        int north = parity * 4 * tile;
        int south = north + tile;
        int west = south + tile;
        int east = west + tile;
        halos.put(south, cells, at(1, 1), tile, neighbour(-1, 0));
        halos.put(north, cells, at(tile, 1), tile, neighbour(1, 0));
        halos.putStrided(east, 1, cells, at(1, 1), width, tile, neighbour(0, -1));
        halos.putStrided(west, 1, cells, at(1, tile), width, tile, neighbour(0, 1));
        context.shmem().barrierAll();
        halos.getLocal(north, cells, at(0, 1), tile);
        halos.getLocal(south, cells, at(tile + 1, 1), tile);
        halos.getStrided(west, 1, cells, at(1, 0), width, tile, context.myPe());
        halos.getStrided(east, 1, cells, at(1, tile + 1), width, tile, context.myPe());
    }

    private void relax(double[] from, double[] to, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] = 0.25 * (from[i - width] + from[i + width] + from[i - 1] + from[i + 1]);
        }
    }
}
