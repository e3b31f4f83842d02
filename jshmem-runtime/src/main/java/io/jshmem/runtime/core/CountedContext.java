package io.jshmem.runtime.core;

import io.jshmem.runtime.profile.CallTally;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.ContextCore;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A program's context under the setting {@code stats}. Until this class is loaded, the JIT compiler removes the counting. */
final class CountedContext extends OneSidedContext {
    private final CallTally tally;

    private CountedContext(
            PeerTable peers,
            int[] members,
            @Nullable MemorySegment[] heaps,
            @Nullable ContextCore network,
            CallTally tally) {
        super(peers, members, heaps, network);
        this.tally = tally;
    }

    /** Returns the base type, so that verifying a caller does not load this class. */
    static OneSidedContext of(
            PeerTable peers,
            int[] members,
            @Nullable MemorySegment[] heaps,
            @Nullable ContextCore network,
            CallTally tally) {
        return new CountedContext(peers, members, heaps, network, tally);
    }

    @Override
    void count(int pe, CallKind kind, long bytes) {
        tally.count(kind, members[pe], bytes);
    }
}
