package io.jshmem.runtime.team;

import io.jshmem.ElementType;
import io.jshmem.HeapFullException;
import io.jshmem.ShmemException;
import io.jshmem.runtime.collective.CollectiveWorkspace.Handlers;
import io.jshmem.runtime.collective.MetadataAllgather;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.runtime.heap.HeapRegion;
import io.jshmem.runtime.team.CollectiveCall.Routine;
import io.jshmem.runtime.team.CollectiveGuard.Scope;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.HeapCore;
import io.jshmem.spi.Memory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Makes allocation collective. The barrier that each call needs anyway carries the call's arguments and its outcome, so
 * that all PEs fail or succeed together.
 */
public final class CollectiveAllocator implements HeapCore {

    /** A call as two words: the count, and {@code | offset / 64 : 44 | log alignment : 8 | type : 4 | routine : 8 |}. */
    private record AllocationCall(long count, long details) {
        static AllocationCall of(Routine routine, ElementType type, long count, long alignment, long offset) {
            long logAlignment = isValid(alignment) ? Long.numberOfTrailingZeros(alignment) : 0;
            return new AllocationCall(
                    count, (offset / 64) << 20 | logAlignment << 12 | (long) type.ordinal() << 8 | routine.ordinal());
        }

        Routine routine() {
            return Routine.of(details);
        }

        long signature() {
            return routine().with(null, type(), 0) | CollectiveCall.SELF_CHECKED;
        }

        long offset() {
            return (details >>> 20) * 64;
        }

        ElementType type() {
            return ElementType.values()[(int) (details >> 8 & 15)];
        }

        @Override
        public String toString() {
            String size = count + " " + type() + "s (" + (count << type().shift()) + " bytes)";
            return switch (routine()) {
                case ALLOCATE -> "allocates " + size + " aligned to " + (1L << (details >> 12 & 255));
                case REALLOCATE -> "reallocates the block at offset " + offset() + " to " + size;
                default -> "frees " + size + " at offset " + offset();
            };
        }
    }

    private final TeamEngine world;
    private final ContextCore defaultContext;
    private final ActiveSetTeams activeSets;
    private final HeapRegion region;
    private final MemorySegment segment;
    private final @Nullable HeapObserver observer;

    public CollectiveAllocator(
            TeamEngine world,
            ContextCore defaultContext,
            ActiveSetTeams activeSets,
            HeapFile file,
            @Nullable HeapObserver observer) {
        this.observer = observer;
        this.world = world;
        this.defaultContext = defaultContext;
        this.activeSets = activeSets;
        this.region = file.user;
        this.segment = file.segment;
    }

    @Override
    public long allocate(ElementType type, long count, long alignment) {
        AllocationCall call = AllocationCall.of(Routine.ALLOCATE, type, count, alignment, 0);
        if (observer != null) {
            agree(call, null);
            observer.beforeReuse();
        }
        long bytes;
        long offset;
        try {
            if (!isValid(alignment)) {
                throw new IllegalArgumentException(
                        "the alignment is " + alignment + ", but must be a power of two from 8 to " + MAX_ALIGNMENT);
            }
            bytes = bytes(type, count);
            offset = notifyAllocated(region.allocate(bytes, alignment), bytes);
        } catch (HeapFullException | IllegalArgumentException e) {
            agree(call, e);
            throw e;
        }
        try {
            agree(call, null);
        } catch (RuntimeException e) {
            region.free(offset, bytes);
            throw e;
        }
        return offset;
    }

    @Override
    public long reallocate(long offset, ElementType type, long oldCount, long count, long alignment) {
        AllocationCall call = AllocationCall.of(Routine.REALLOCATE, type, count, alignment, offset);
        long oldBytes = bytes(type, oldCount);
        activeSets.quiet(offset, oldBytes);
        agree(call, null, Handlers.ALWAYS, oldBytes);
        long bytes = bytes(type, count);
        if (observer != null) {
            observer.beforeReuse();
        }
        boolean inPlace;
        long moved = offset;
        try {
            inPlace = bytes <= oldBytes || region.extend(offset, oldBytes, bytes);
            moved = notifyAllocated(inPlace ? offset : region.allocate(bytes, alignment), bytes);
            if (!inPlace) {
                Memory.copy(segment, offset, segment, moved, oldBytes);
            }
        } catch (HeapFullException e) {
            agree(call, e, Handlers.NEVER, 0);
            throw e;
        }
        try {
            // What a handler wrote now would stay in the old block.
            agree(call, null, Handlers.NEVER, 0);
        } catch (RuntimeException e) {
            region.shrink(moved, bytes, inPlace ? oldBytes : 0);
            throw e;
        }
        activeSets.release(offset, oldBytes);
        region.shrink(offset, oldBytes, inPlace ? bytes : 0);
        long kept = inPlace ? Math.min(bytes, oldBytes) : 0;
        notifyFreed(call, offset + kept, oldBytes - kept);
        return moved;
    }

    @Override
    public void free(long offset, ElementType type, long count) {
        long bytes = bytes(type, count);
        activeSets.quiet(offset, bytes);
        AllocationCall call = AllocationCall.of(Routine.FREE, type, count, Long.BYTES, offset);
        agree(call, null, Handlers.ALWAYS, bytes);
        activeSets.release(offset, bytes);
        region.free(offset, bytes);
        notifyFreed(call, offset, bytes);
    }

    @Override
    public long capacity() {
        return region.capacity();
    }

    @Override
    public long available() {
        return region.available();
    }

    private long notifyAllocated(long offset, long bytes) {
        if (observer != null) {
            observer.onAllocate(offset, bytes);
        }
        return offset;
    }

    private void notifyFreed(AllocationCall call, long offset, long bytes) {
        if (observer != null && bytes > 0) {
            observer.onFree(offset, bytes);
            agree(call, null, Handlers.NEVER, 0);
        }
    }

    private static boolean isValid(long alignment) {
        return Long.bitCount(alignment) == 1 && alignment >= Long.BYTES && alignment <= MAX_ALIGNMENT;
    }

    private long bytes(ElementType type, long count) {
        if (count < 0) {
            throw new IllegalArgumentException("the length is " + count + ", but must be 0 or more");
        }
        if (count > Long.MAX_VALUE >> (type.shift() + 1)) {
            throw new HeapFullException(
                    count + " " + type + "s exceed any heap; this one has " + region.capacity() + " bytes");
        }
        return count << type.shift();
    }

    private void agree(AllocationCall call, @Nullable RuntimeException problem) {
        agree(call, problem, Handlers.ALWAYS, 0);
    }

    /**
     * Acts as a barrier. Throws if the calls differ, or if this PE had no {@code problem} and another had one. It first waits
     * for this PE's operations on the {@code leavingBytes} that the call frees or moves.
     */
    private void agree(AllocationCall call, @Nullable RuntimeException problem, Handlers handlers, long leavingBytes) {
        defaultContext.quiet();
        int failed;
        try (Scope scope =
                world.guard.enter(call.signature(), call.count << call.type().shift(), handlers)) {
            MetadataAllgather metadata = scope.algorithms().metadata;
            if (leavingBytes > 0) {
                world.teams.awaitUnused(world.work, call.offset(), leavingBytes);
            }
            failed = metadata.agree(call.count, call.details, problem != null);
            if (failed == MetadataAllgather.DIFFERENT) {
                throw difference(metadata, call);
            }
        }
        if (failed != MetadataAllgather.NOBODY && problem == null) {
            throw new HeapFullException("PE " + failed + " ran out of shared memory when every PE " + call
                    + "; enlarge that host's shared-memory directory, or set shm.dir");
        }
    }

    /** Every PE has seen that the calls differ, so all take part in finding where. */
    private static ShmemException difference(MetadataAllgather metadata, AllocationCall call) {
        int pe = metadata.firstToDiffer(call.count, call.details);
        return new ShmemException("collective allocations must be equal on every PE, but PE 0 "
                + new AllocationCall(metadata.first(0), metadata.second(0)) + " while PE " + pe + " "
                + new AllocationCall(metadata.first(pe), metadata.second(pe))
                + advice(metadata, pe));
    }

    private static String advice(MetadataAllgather metadata, int pe) {
        boolean onlyLengthsDiffer = metadata.second(0) == metadata.second(pe);
        return onlyLengthsDiffer && Routine.of(metadata.second(0)) != Routine.FREE
                ? ". If the PEs need different lengths, allocate the largest on all: shmem.world().reduce(ReduceOp.MAX, length)"
                : "";
    }
}
