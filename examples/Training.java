import io.jshmem.*;

record Plan(int samples, int features, int steps, double rate) {}

/** Fits a linear model by gradient descent. Each PE has a share of the samples, and all sum their gradients at each step. */
void main() {
    Shmem.run(shmem -> {
        Team world = shmem.world();
        Plan plan = world.broadcast(shmem.myPe() == 0 ? new Plan(4000, 16, 100, 1.5) : null, Codec.ofRecord(Plan.class), 0);
        List<double[]> mine = samples(plan, shmem.myPe(), shmem.nPes());

        double[] weights = new double[plan.features()];
        double loss = 0;
        for (int step = 0; step < plan.steps(); step++) {
            Pending<double[]> sum = world.startReduce(ReduceOp.SUM, gradient(mine, weights));
            loss = mine.stream().mapToDouble(sample -> Math.pow(error(sample, weights), 2)).sum(); // while the sum travels
            descend(plan, weights, sum.await());
        }
        loss = world.reduce(ReduceOp.SUM, loss) / plan.samples();

        if (shmem.myPe() == 0) {
            double[] serial = new double[plan.features()];
            List<double[]> all = samples(plan, 0, 1);
            for (int step = 0; step < plan.steps(); step++) {
                descend(plan, serial, gradient(all, serial));
            }
            boolean same = IntStream.range(0, serial.length).allMatch(i -> Math.abs(serial[i] - weights[i]) < 1e-9);
            IO.println(String.format(Locale.ROOT, "loss %.4f; as trained serially: %b", loss, same));
        }
    });
}

/** Returns every n-th sample: its features, then its label. */
List<double[]> samples(Plan plan, int first, int n) {
    return IntStream.iterate(first, i -> i < plan.samples(), i -> i + n)
            .mapToObj(i -> {
                double[] sample = new SplittableRandom(i).doubles(plan.features() + 1, -0.5, 0.5).toArray();
                for (int j = 0; j < plan.features(); j++) {
                    sample[plan.features()] += j * sample[j];
                }
                return sample;
            })
            .toList();
}

double error(double[] sample, double[] weights) {
    return IntStream.range(0, weights.length).mapToDouble(j -> weights[j] * sample[j]).sum() - sample[weights.length];
}

double[] gradient(List<double[]> samples, double[] weights) {
    double[] gradient = new double[weights.length];
    for (double[] sample : samples) {
        double error = error(sample, weights);
        Arrays.setAll(gradient, j -> gradient[j] + error * sample[j]);
    }
    return gradient;
}

void descend(Plan plan, double[] weights, double[] gradient) {
    Arrays.setAll(weights, j -> weights[j] - plan.rate() * gradient[j] / plan.samples());
}
