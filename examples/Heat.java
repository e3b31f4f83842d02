import io.jshmem.*;

static final int CELLS = 100;
static final int STEPS = 2000;

/**
 * Spreads heat from one cell along a closed wire, of which each PE holds a piece. A PE sends its edge cells with a
 * signal and waits for its two neighbours only, so the loop has no barrier.
 */
void main() {
    Shmem.run(shmem -> {
        int left = Math.floorMod(shmem.myPe() - 1, shmem.nPes());
        int right = (shmem.myPe() + 1) % shmem.nPes();
        // A neighbour can be one step ahead, so odd and even steps have halo cells of their own.
        SymmetricDoubleArray halos = shmem.heap().allocateDoubles(4);
        Signal fromLeft = shmem.heap().allocateSignal();
        Signal fromRight = shmem.heap().allocateSignal();

        double[] heat = new double[CELLS + 2];
        heat[1] = shmem.myPe() == 0 ? 1000 : 0;
        for (int step = 1; step <= STEPS; step++) {
            int halo = step % 2 * 2;
            halos.putSignal(halo, heat, CELLS, 1, fromLeft, SignalOp.ADD, 1, right);
            halos.putSignal(halo + 1, heat, 1, 1, fromRight, SignalOp.ADD, 1, left);
            // Keeps this step's signals ahead of the next step's.
            shmem.fence();
            fromLeft.waitUntil(Cmp.GE, step);
            fromRight.waitUntil(Cmp.GE, step);
            heat[0] = halos.getLocal(halo);
            heat[CELLS + 1] = halos.getLocal(halo + 1);
            heat = diffused(heat);
        }

        double total = shmem.world().reduce(ReduceOp.SUM, Arrays.stream(heat).sum());
        if (shmem.myPe() == 0) {
            IO.println(String.format(Locale.ROOT, "total heat %.3f, at the source %.3f", total, heat[1]));
        }
    });
}

double[] diffused(double[] heat) {
    double[] next = new double[heat.length];
    for (int i = 1; i <= CELLS; i++) {
        next[i] = (heat[i - 1] + 2 * heat[i] + heat[i + 1]) / 4;
    }
    return next;
}
