package io.jshmem.runtime.network.protocol;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Any thread may run a round, but only its owner may touch a confined segment. A get into one passes through a stage. */
final class BounceBuffers {
    private static final long BYTES = 512 << 10;

    /** It never runs, so it owns no segment. */
    private final Thread stranger =
            Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});

    private final AtomicReference<@Nullable MemorySegment> spare = new AtomicReference<>();

    /** Tells whether a caller's side of a transfer is an array, or a segment that is open and not confined. */
    boolean anyThreadMayUse(Object local) {
        return !(local instanceof MemorySegment segment)
                || (segment.isAccessibleBy(stranger) && segment.scope().isAlive());
    }

    MemorySegment borrow() {
        MemorySegment stage = spare.getAndSet(null);
        return stage != null ? stage : Arena.ofAuto().allocate(BYTES, Long.BYTES);
    }

    void giveBack(MemorySegment stage) {
        spare.set(stage);
    }
}
