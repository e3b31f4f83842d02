package io.jshmem.runtime.collective;

import io.jshmem.HeapFullException;
import io.jshmem.runtime.core.PeerTable;

/** A bounce buffer of one team in the heap, where peers can write. It is allocated when a collective first needs it. */
final class ScratchMemory {
    private final PeerTable peers;
    private long offset;
    private long bytes;

    ScratchMemory(PeerTable peers) {
        this.peers = peers;
    }

    /** Returns the offset of at least this many bytes. Growing discards the content, and leaves the memory zeroed. */
    long atLeast(long wanted) {
        if (wanted > bytes) {
            grow(Math.max(4096, Long.highestOneBit(wanted - 1) << 1));
        }
        return offset;
    }

    private void grow(long size) {
        release();
        try {
            offset = peers.system.allocate(size, CollectiveGroup.LINE);
        } catch (HeapFullException e) {
            // The other members are already inside the collective, and cannot be told to leave it.
            throw peers.job.fail("PE " + peers.myPe + " has no scratch memory for a collective: " + e.getMessage());
        }
        bytes = size;
    }

    void release() {
        peers.system.free(offset, bytes);
        bytes = 0;
    }
}
