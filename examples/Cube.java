import io.jshmem.*;
import io.jshmem.array.*;

static final int N = 24;
volatile boolean signalled;

/** Heats a cube with cold walls. The arguments are the last step and, for a restart, the step that SIGUSR1 saved. */
void main(String[] args) {
    int last = args.length > 0 ? Integer.parseInt(args[0]) : 100, first = args.length > 1 ? Integer.parseInt(args[1]) : 0;
    Shmem.run(shmem -> {
        shmem.onUserSignal(() -> signalled = true);
        var shape = Distribution.of(N, N, N).ghosts(1);
        var heat = List.of(DistributedDoubleArray.create(shmem, shape), DistributedDoubleArray.create(shmem, shape));
        if (args.length > 1) heat.get(first % 2).load(Path.of("cube-" + first + ".npy"));
        if (shmem.myPe() == 0) IO.println("starting at step " + first);
        for (int step = first; step < last; step++) {
            if (shmem.world().reduce(ReduceOp.MAX, signalled ? 1 : 0) == 1) { // all PEs stop at the same step
                heat.get(step % 2).save(Path.of("cube-" + step + ".npy"));
                if (shmem.myPe() == 0) IO.println("saved step " + step);
                return;
            }
            heat.get(step % 2).updateGhosts();
            relax(heat.get(step % 2).local(), heat.get(1 - step % 2).local(), heat.getFirst().localBox());
        }
        double total = heat.get(last % 2).reduce(ReduceOp.SUM);
        if (shmem.myPe() == 0) IO.println("heat " + Math.round(total) + "; as computed serially: " + (Math.abs(total - serial(last)) < 1e-3));
    });
}

void relax(LocalDoubleBlock in, LocalDoubleBlock out, Box mine) { // several times faster in a method of its own
    for (long i = mine.lo(0); i < mine.hi(0); i++)
        for (long j = mine.lo(1); j < mine.hi(1); j++)
            for (long k = mine.lo(2); k < mine.hi(2); k++)
                out.set(i, j, k, 1 + (in.get(i - 1, j, k) + in.get(i + 1, j, k) + in.get(i, j - 1, k) + in.get(i, j + 1, k) + in.get(i, j, k - 1) + in.get(i, j, k + 1)) / 6);
}

double serial(int steps) {
    int n = N + 2;
    int[] cells = IntStream.range(0, N * N * N).map(c -> ((c / N / N + 1) * n + c / N % N + 1) * n + c % N + 1).toArray();
    double[][] u = new double[2][n * n * n];
    for (int s = 0, a = 0; s < steps; s++, a = 1 - a)
        for (int c : cells) u[1 - a][c] = 1 + (u[a][c - n * n] + u[a][c + n * n] + u[a][c - n] + u[a][c + n] + u[a][c - 1] + u[a][c + 1]) / 6;
    return Arrays.stream(u[steps % 2]).sum();
}
