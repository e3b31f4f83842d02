package io.jshmem.bench.kernels;

import io.jshmem.SymmetricDoubleArray;
import io.jshmem.bench.harness.Run;
import java.util.Arrays;

/** Jacobi steps on a periodic grid, cut into square tiles over a 2-D grid of PEs, with a halo exchange each step. */
final class Stencil extends Kernel {
    private static final int TILE = 128;
    private static final int WIDTH = TILE + 2;
    private static final int STEPS = 4;

    // The sides of a halo, each named for where it lies as the receiver sees it.
    private static final int NORTH = 0;
    private static final int SOUTH = TILE;
    private static final int WEST = 2 * TILE;
    private static final int EAST = 3 * TILE;
    private static final int HALO = 4 * TILE;

    private final int columns;
    private final int rows;
    private final int myColumn;
    private final int myRow;
    private final double[] start = new double[WIDTH * WIDTH];
    private final SymmetricDoubleArray halos;
    private double[] cells = new double[start.length];
    private double[] next = new double[start.length];

    Stencil(Run run) {
        super(run, (long) STEPS * TILE * TILE);
        int divisor = (int) Math.sqrt(run.nPes());
        while (run.nPes() % divisor != 0) {
            divisor--;
        }
        rows = divisor;
        columns = run.nPes() / rows;
        myRow = run.myPe() / columns;
        myColumn = run.myPe() % columns;
        // Steps alternate between two halos, so that a PE that is one step ahead overwrites nothing that is still
        // needed.
        halos = run.doubles(2L * HALO);
        Arrays.setAll(start, i -> serial(myRow * TILE + i / WIDTH - 1, myColumn * TILE + i % WIDTH - 1, 0));
    }

    @Override
    public void run() {
        System.arraycopy(start, 0, cells, 0, start.length);
        for (int step = 0; step < STEPS; step++) {
            exchangeHalo(step % 2 * HALO);
            relax(cells, next);
            double[] done = next;
            next = cells;
            cells = done;
        }
    }

    private void exchangeHalo(int halo) {
        int myPe = run.myPe();
        halos.put(halo + SOUTH, cells, at(1, 1), TILE, neighbour(-1, 0));
        halos.put(halo + NORTH, cells, at(TILE, 1), TILE, neighbour(1, 0));
        halos.putStrided(halo + EAST, 1, cells, at(1, 1), WIDTH, TILE, neighbour(0, -1));
        halos.putStrided(halo + WEST, 1, cells, at(1, TILE), WIDTH, TILE, neighbour(0, 1));
        run.shmem().barrierAll();
        halos.getLocal(halo + NORTH, cells, at(0, 1), TILE);
        halos.getLocal(halo + SOUTH, cells, at(TILE + 1, 1), TILE);
        halos.getStrided(halo + WEST, 1, cells, at(1, 0), WIDTH, TILE, myPe);
        halos.getStrided(halo + EAST, 1, cells, at(1, TILE + 1), WIDTH, TILE, myPe);
    }

    private static void relax(double[] from, double[] to) {
        for (int row = 1; row <= TILE; row++) {
            for (int i = at(row, 1); i <= at(row, TILE); i++) {
                to[i] = 0.25 * (from[i - WIDTH] + from[i + WIDTH] + from[i - 1] + from[i + 1]);
            }
        }
    }

    @Override
    public void verify() {
        for (int row = 0; row < TILE; row++) {
            for (int column = 0; column < TILE; column++) {
                if (cells[at(row + 1, column + 1)] != serial(myRow * TILE + row, myColumn * TILE + column, STEPS)) {
                    throw run.wrong("cell (" + row + ", " + column + ") of the tile differs from the serial result");
                }
            }
        }
    }

    /** A cell of the whole grid after the given number of steps. It starts as a small whole number, so the arithmetic is exact. */
    private double serial(int row, int column, int steps) {
        if (steps == 0) {
            return (double) below(random(Math.floorMod(row, rows * TILE), Math.floorMod(column, columns * TILE)), 1000);
        }
        return 0.25
                * (serial(row - 1, column, steps - 1)
                        + serial(row + 1, column, steps - 1)
                        + serial(row, column - 1, steps - 1)
                        + serial(row, column + 1, steps - 1));
    }

    private int neighbour(int down, int right) {
        return Math.floorMod(myRow + down, rows) * columns + Math.floorMod(myColumn + right, columns);
    }

    private static int at(int row, int column) {
        return row * WIDTH + column;
    }
}
