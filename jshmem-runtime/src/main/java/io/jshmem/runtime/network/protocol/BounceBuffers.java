package io.jshmem.runtime.network.protocol;

import io.jshmem.spi.StridedShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Buffers for transfers with confined segments, which the thread that polls the network may not be allowed to access. */
final class BounceBuffers {
    static final int BYTES = 512 << 10;

    /** A buffer, the place that a transfer has reached in its local side, and the shape of the piece that the buffer holds. */
    record Bounce(MemorySegment buffer, StridedCursor local, StridedShape piece) {}

    /** It never runs, so it owns no segment. */
    private final Thread nonOwner =
            Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});

    private final AtomicReference<@Nullable Bounce> spare = new AtomicReference<>();

    /** Tells whether the local side of a transfer is an array, or a segment that is open and not confined. */
    boolean anyThreadMayUse(Object local) {
        return !(local instanceof MemorySegment segment)
                || (segment.isAccessibleBy(nonOwner) && segment.scope().isAlive());
    }

    Bounce borrow() {
        Bounce bounce = spare.getAndSet(null);
        return bounce != null
                ? bounce
                : new Bounce(Arena.ofAuto().allocate(BYTES, Long.BYTES), new StridedCursor(1), new StridedShape());
    }

    void giveBack(Bounce bounce) {
        spare.set(bounce);
    }
}
