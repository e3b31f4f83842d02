package io.jshmem.runtime.network.protocol;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Buffers for gets into confined segments, which the thread that polls the network may not be allowed to access. */
final class BounceBuffers {
    private static final long BYTES = 512 << 10;

    /** It never runs, so it owns no segment. */
    private final Thread nonOwner =
            Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});

    private final AtomicReference<@Nullable MemorySegment> spare = new AtomicReference<>();

    /** Tells whether the local side of a transfer is an array, or a segment that is open and not confined. */
    boolean anyThreadMayUse(Object local) {
        return !(local instanceof MemorySegment segment)
                || (segment.isAccessibleBy(nonOwner) && segment.scope().isAlive());
    }

    MemorySegment borrow() {
        MemorySegment buffer = spare.getAndSet(null);
        return buffer != null ? buffer : Arena.ofAuto().allocate(BYTES, Long.BYTES);
    }

    void giveBack(MemorySegment buffer) {
        spare.set(buffer);
    }
}
