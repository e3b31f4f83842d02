package io.jshmem.array;

import io.jshmem.Codec;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.Team;
import org.jspecify.annotations.Nullable;

/** Collectives of the world team that turn one PE's failure into every PE's. */
final class Agreement {
    private Agreement() {}

    /** Returns on every PE the failure of the first PE that has one, or null if none has. */
    static @Nullable String firstFailure(Shmem shmem, @Nullable String failure) {
        Team world = shmem.world();
        long first = world.reduce(ReduceOp.MIN, (long) (failure == null ? shmem.nPes() : shmem.myPe()));
        return first == shmem.nPes() ? null : world.broadcast(failure, Codec.STRING, (int) first);
    }

    /** Returns null if all PEs pass the same text, and otherwise a clause that quotes two that differ. */
    static @Nullable String difference(Shmem shmem, String text) {
        String first = shmem.world().broadcast(text, Codec.STRING, 0);
        return firstFailure(
                shmem,
                text.equals(first)
                        ? null
                        : name(shmem, 0) + " has " + first + ", but " + name(shmem, shmem.myPe()) + " has " + text);
    }

    static String name(Shmem shmem, int pe) {
        return "PE " + pe + " on " + shmem.hostName(pe);
    }
}
