package io.jshmem.bench.kernels;

import io.jshmem.LocalDoubles;
import io.jshmem.SymmetricDoubleArray;

/** The stencil on the symmetric heap, through local views. A PE puts its edges directly into its neighbours' halos. */
final class SymmetricStencil extends Stencil {
    private SymmetricDoubleArray cells;
    private SymmetricDoubleArray next;

    SymmetricStencil(KernelContext context, int tile, int steps) {
        super(context, tile, steps);
        cells = context.doubles((long) width * width);
        next = context.doubles((long) width * width);
    }

    @Override
    void reset(int row) {
        LocalDoubles local = cells.local();
        for (int column = 1; column <= tile; column++) {
            local.set(at(row, column), rowWave[row] * columnWave[column]);
        }
    }

    @Override
    void step() {
        cells.put(at(tile + 1, 1), cells, at(1, 1), tile, neighbour(-1, 0));
        cells.put(at(0, 1), cells, at(tile, 1), tile, neighbour(1, 0));
        cells.putStrided(at(1, tile + 1), width, cells, at(1, 1), width, tile, neighbour(0, -1));
        cells.putStrided(at(1, 0), width, cells, at(1, tile), width, tile, neighbour(0, 1));
        context.shmem().barrierAll();
        LocalDoubles from = cells.local();
        LocalDoubles to = next.local();
        for (int row = 1; row <= tile; row++) {
            relax(from, to, at(row, 1), at(row, tile + 1));
        }
        SymmetricDoubleArray done = next;
        next = cells;
        cells = done;
    }

    @Override
    double cell(int index) {
        return cells.getLocal(index);
    }

    private void relax(LocalDoubles from, LocalDoubles to, int start, int end) {
        for (int i = start; i < end; i++) {
            to.set(i, 0.25 * (from.get(i - width) + from.get(i + width) + from.get(i - 1) + from.get(i + 1)));
        }
    }
}
