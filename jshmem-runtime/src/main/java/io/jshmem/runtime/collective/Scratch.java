package io.jshmem.runtime.collective;

import io.jshmem.HeapFullException;
import io.jshmem.runtime.core.Fabric;

/** Memory of one team that peers can write, taken when a collective first needs it. */
final class Scratch {
    private final Fabric fabric;
    private long offset;
    private long bytes;

    Scratch(Fabric fabric) {
        this.fabric = fabric;
    }

    /** Returns the offset of at least this much. Memory that has grown is all zeros. */
    long atLeast(long wanted) {
        if (wanted > bytes) {
            grow(Math.max(4096, Long.highestOneBit(wanted - 1) << 1));
        }
        return offset;
    }

    private void grow(long size) {
        release();
        try {
            offset = fabric.system().allocate(size, Group.LINE);
        } catch (HeapFullException e) {
            // The other members are already inside the collective, and cannot be told to leave it.
            throw fabric.job()
                    .fail("PE " + fabric.myPe() + " has no scratch memory for a collective: " + e.getMessage());
        }
        bytes = size;
    }

    void release() {
        fabric.system().free(offset, bytes);
        bytes = 0;
    }
}
