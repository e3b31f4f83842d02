package io.jshmem.bench.patterns;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Who sends to whom in an exchange. With fewer than nine PEs, neighbours come up more than once. */
enum Neighbours {
    /** One message to the next PE. */
    RING,
    /** The next eight PEs. */
    NEXT8,
    /** Eight PEs from half the job away. */
    FAR8,
    /** Eight random PEs, perhaps the sender itself. Each message is answered. */
    RANDOM_REPLY,
    /** As {@link #NEXT8}, but odd PEs send nothing. */
    HALF_SILENT;

    private static final int COUNT = 8;

    int[] destinations(int pe, int pes) {
        return switch (this) {
            case RING -> new int[] {(pe + 1) % pes};
            case NEXT8 -> others(pe, pes, 0);
            case FAR8 -> others(pe, pes, Math.max(0, pes / 2 - 1));
            case RANDOM_REPLY -> new SplittableRandom(pe).ints(COUNT, 0, pes).toArray();
            case HALF_SILENT -> pe % 2 == 0 ? others(pe, pes, 0) : new int[0];
        };
    }

    private static int[] others(int pe, int pes, int skipped) {
        return IntStream.range(0, COUNT)
                .map(k -> (pe + 1 + (skipped + k) % Math.max(1, pes - 1)) % pes)
                .toArray();
    }
}
