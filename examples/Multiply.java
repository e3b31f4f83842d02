import io.jshmem.*;
import io.jshmem.array.*;

static final int N = 192, TILE = 48, TILES = N / TILE;

/** Multiplies two matrices. PEs take products of two tiles from a shared counter, and accumulate them into the result. */
void main() {
    Shmem.run(shmem -> {
        var shape = Distribution.of(N, N);
        DistributedDoubleArray a = DistributedDoubleArray.create(shmem, shape), b = DistributedDoubleArray.create(shmem, shape);
        DistributedDoubleArray c = DistributedDoubleArray.create(shmem, shape);
        SymmetricLongArray counter = shmem.heap().allocateLongs(1);
        if (shmem.myPe() == 0) a.put(a.bounds(), digits(1));
        if (shmem.myPe() == 0) b.put(b.bounds(), digits(2));
        shmem.barrierAll();

        double[] left = new double[TILE * TILE], right = new double[TILE * TILE];
        for (long task; (task = counter.atomicFetchAdd(0, 1, 0)) < TILES * TILES * TILES; ) {
            long i = task / TILES / TILES, j = task / TILES % TILES, k = task % TILES;
            Pending<double[]> arriving = a.startGet(tile(i, k), left);
            b.get(tile(k, j), right);
            c.accumulate(ReduceOp.SUM, tile(i, j), product(arriving.await(), right, TILE));
        }
        double sum = c.reduce(ReduceOp.SUM); // a collective sees every PE's accumulates
        if (shmem.myPe() == 0) {
            double[] all = c.startGet(c.bounds(), new double[N * N]).await();
            IO.println("sum " + (long) sum + "; as multiplied serially: " + Arrays.equals(all, product(digits(1), digits(2), N)));
        }
    });
}

Box tile(long i, long j) { return Box.of(new long[] {i * TILE, j * TILE}, new long[] {(i + 1) * TILE, (j + 1) * TILE}); }

double[] digits(int seed) { return new Random(seed).ints(N * N, 0, 10).asDoubleStream().toArray(); }

double[] product(double[] left, double[] right, int n) {
    double[] result = new double[n * n];
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++) result[i * n + j] += left[i * n + k] * right[k * n + j];
    return result;
}
