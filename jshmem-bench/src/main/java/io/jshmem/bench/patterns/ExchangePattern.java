package io.jshmem.bench.patterns;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Who sends to whom in an exchange. With fewer than nine PEs, neighbours come up more than once. */
enum ExchangePattern {
    /** One message to the next PE. */
    RING,
    /** The next eight PEs. */
    NEXT8,
    /** Eight PEs spread evenly around the job. */
    FAR8,
    /** Eight random PEs, perhaps the sender itself. Each message is answered. */
    RANDOM_REPLY,
    /** As {@link #NEXT8}, but odd PEs send nothing. */
    HALF_SILENT;

    private static final int COUNT = 8;

    int[] destinations(int pe, int pes) {
        return switch (this) {
            case RING -> new int[] {(pe + 1) % pes};
            case NEXT8 -> next(pe, pes);
            case FAR8 -> spread(pe, pes);
            case RANDOM_REPLY -> new SplittableRandom(pe).ints(COUNT, 0, pes).toArray();
            case HALF_SILENT -> pe % 2 == 0 ? next(pe, pes) : new int[0];
        };
    }

    private static int[] next(int pe, int pes) {
        return IntStream.range(0, COUNT)
                .map(k -> (pe + 1 + k % Math.max(1, pes - 1)) % pes)
                .toArray();
    }

    /** The other PEs are cut into eight equal arcs, and each gives its middle one. */
    private static int[] spread(int pe, int pes) {
        return IntStream.range(0, COUNT)
                .map(k -> (pe + 1 + (2 * k + 1) * (pes - 1) / (2 * COUNT)) % pes)
                .toArray();
    }
}
