package io.jshmem.bench.kernels;

/**
 * Jacobi steps on a periodic grid, cut into square tiles over a 2-D grid of PEs, with a halo exchange each step. The
 * grid starts as a product of two sine waves, which each step multiplies by a known factor.
 */
abstract class Stencil extends Kernel {
    private static final int PERIODS = 3;

    final int tile;

    /** The length of a row with its two halo cells. */
    final int width;

    final double[] rowWave;
    final double[] columnWave;
    private final int steps;
    private final int columns;
    private final int rows;

    Stencil(KernelContext context, int tile, int steps) {
        super(context, (long) steps * tile * tile);
        this.tile = tile;
        this.steps = steps;
        width = tile + 2;
        int divisor = (int) Math.sqrt(context.nPes());
        while (context.nPes() % divisor != 0) {
            divisor--;
        }
        rows = divisor;
        columns = context.nPes() / rows;
        rowWave = wave(context.myPe() / columns, rows);
        columnWave = wave(context.myPe() % columns, columns);
    }

    /** Gives a row of the tile its initial values. */
    abstract void reset(int row);

    /** Exchanges the halos and computes the next grid. */
    abstract void step();

    abstract double cell(int index);

    @Override
    final void run() {
        for (int row = 1; row <= tile; row++) {
            reset(row);
        }
        for (int step = 0; step < steps; step++) {
            step();
        }
    }

    @Override
    final void verify() {
        double factor = Math.pow((Math.cos(angle(rows)) + Math.cos(angle(columns))) / 2, steps);
        for (int row = 1; row <= tile; row++) {
            for (int column = 1; column <= tile; column++) {
                if (!(Math.abs(cell(at(row, column)) - factor * rowWave[row] * columnWave[column]) < 1e-10)) {
                    throw context.wrong(
                            "cell (" + row + ", " + column + ") of the tile differs from the exact solution");
                }
            }
        }
    }

    final int neighbour(int down, int right) {
        return Math.floorMod(context.myPe() / columns + down, rows) * columns
                + Math.floorMod(context.myPe() + right, columns);
    }

    final int at(int row, int column) {
        return row * width + column;
    }

    private double[] wave(int position, int tiles) {
        double[] wave = new double[width];
        for (int i = 0; i < width; i++) {
            wave[i] = Math.sin(angle(tiles) * (position * tile + i));
        }
        return wave;
    }

    private double angle(int tiles) {
        return 2 * Math.PI * PERIODS / (tiles * tile);
    }
}
