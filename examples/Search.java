import io.jshmem.*;
import io.jshmem.aggregate.*;

final int vertices = 300_000;

/** A breadth-first search of a random graph. Vertex v lives on PE v % n, which an aggregator tells of each visit. */
void main() {
    Shmem.run(shmem -> {
        Team world = shmem.world();
        int n = world.nPes();
        int[] depth = new int[vertices];
        List<Integer> found = new ArrayList<>();
        int levels = 0;

        // A handler runs inside this PE's own calls, so it needs no lock.
        try (var visits = LongPairAggregator.create(world, (_, vertex, level) -> {
            if (depth[(int) vertex] == 0) {
                depth[(int) vertex] = (int) level;
                found.add((int) vertex);
            }
        })) {
            if (shmem.myPe() == 0) {
                visits.push(0, 1, 0);
            }
            visits.drain();
            while (true) {
                List<Integer> frontier = List.copyOf(found);
                found.clear();
                if (world.reduce(ReduceOp.SUM, frontier.size()) == 0) {
                    break;
                }
                levels++;
                for (int vertex : frontier) {
                    for (int next : neighbours(vertex)) {
                        visits.push(next, levels + 1, next % n);
                    }
                }
                visits.drain();
            }
        }

        world.reduce(ReduceOp.MAX, depth);
        if (shmem.myPe() == 0) {
            long reached = IntStream.of(depth).filter(level -> level > 0).count();
            IO.println(reached + " vertices in " + levels + " levels; as searched serially: " + Arrays.equals(depth, serial()));
        }
    });
}

int[] neighbours(int vertex) {
    return new SplittableRandom(vertex).ints(4, 0, vertices).toArray();
}

int[] serial() {
    int[] depth = new int[vertices];
    depth[0] = 1;
    for (Deque<Integer> queue = new ArrayDeque<>(List.of(0)); !queue.isEmpty(); ) {
        int vertex = queue.remove();
        for (int next : neighbours(vertex)) {
            if (depth[next] == 0) {
                depth[next] = depth[vertex] + 1;
                queue.add(next);
            }
        }
    }
    return depth;
}
