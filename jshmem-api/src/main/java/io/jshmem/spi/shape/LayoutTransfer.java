package io.jshmem.spi.shape;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One put or get between two layouts of equal size, or one packing, whose bounds have been checked. Offsets are in bytes:
 * in the heap on the far side, and in a primitive array or a segment on the near one. Instances are reused, so a call
 * allocates nothing.
 */
public final class LayoutTransfer {
    private static final int BOUNCE_BYTES = 16 << 10;

    /** A strided get is a round trip of its own, which only this many blocks repay. */
    private static final int MIN_STRIDED_GETS = 8;

    /** Threads take from different places, by their ids, each in a cache line of its own. */
    private static final int PLACES = 64;

    private static final int PLACE_STEP = 16;
    private static final AtomicReferenceArray<@Nullable LayoutTransfer> SPARE =
            new AtomicReferenceArray<>(PLACES * PLACE_STEP);

    private final BlockVisitor farWalk = this::move;
    private final BlockVisitor nearWalk =
            (offset, stride, position, step, length, count) -> move(position, step, offset, stride, length, count);
    private final BlockVisitor twinWalk = this::moveTwins;
    private final BlockVisitor packer = this::pack;
    private @Nullable ContextCore core;
    private Object local = MemorySegment.NULL;
    private MemorySegment bounce = MemorySegment.NULL;

    /** Where the near side of {@link #move} lies: {@link #local}, or else the packed bytes. */
    private Object near = MemorySegment.NULL;

    /** The bits that are 0 in the offset and length of whole elements of a Java array. */
    private long elementMask;

    /** The Java array as bytes, kept while the next calls use the same one. */
    private WeakReference<@Nullable MemorySegment> bytes = new WeakReference<>(null);

    private long farOrigin;
    private long nearOrigin;
    private boolean putting;
    private int pe;
    private boolean getsInFlight;

    public static void run(
            ContextCore core,
            Shape far,
            long farOrigin,
            Object local,
            Shape near,
            long nearOrigin,
            boolean putting,
            int pe) {
        LayoutTransfer transfer = take(local, local, putting);
        transfer.core = core;
        transfer.farOrigin = farOrigin;
        transfer.nearOrigin = nearOrigin;
        transfer.pe = pe;
        transfer.run(far, near);
        transfer.giveBack();
    }

    /** Copies a shape's bytes {@code from} up to {@code to} out of {@code spread} to the start of {@code packed}, or back. */
    public static void copy(
            Shape shape, MemorySegment spread, long origin, long from, long to, MemorySegment packed, boolean packing) {
        LayoutTransfer transfer = take(spread, packed, packing);
        shape.walk(origin, -from, from, to, transfer.packer);
        transfer.giveBack();
    }

    private static LayoutTransfer take(Object local, Object near, boolean putting) {
        LayoutTransfer transfer = SPARE.getAndSet(place(), null);
        if (transfer == null) {
            transfer = new LayoutTransfer();
        }
        transfer.local = local;
        transfer.near = near;
        transfer.elementMask = local instanceof MemorySegment ? 0 : (1 << Memory.shiftOf(local)) - 1;
        transfer.putting = putting;
        return transfer;
    }

    private void giveBack() {
        core = null;
        local = MemorySegment.NULL;
        near = MemorySegment.NULL;
        SPARE.setRelease(place(), this);
    }

    private static int place() {
        return (int) (Thread.currentThread().threadId() % PLACES) * PLACE_STEP;
    }

    private void run(Shape far, Shape here) {
        long size = far.size();
        if (size == 0) {
            // Moves nothing, but has the PE number checked.
            core().put(farOrigin, MemorySegment.NULL, 0, 0, pe);
        } else if (far instanceof Shape.Blocks there
                && here instanceof Shape.Blocks own
                && (there.count() == own.count() || there.count() == 1 || own.count() == 1)) {
            long length = Math.min(there.length(), own.length());
            move(
                    farOrigin + there.offset(),
                    there.count() == 1 ? length : there.stride(),
                    nearOrigin + own.offset(),
                    own.count() == 1 ? length : own.stride(),
                    length,
                    Math.max(there.count(), own.count()));
        } else if (here instanceof Shape.Blocks own && own.count() == 1) {
            far.walk(farOrigin, nearOrigin + own.offset(), 0, size, farWalk);
        } else if (far instanceof Shape.Blocks there && there.count() == 1) {
            here.walk(nearOrigin, farOrigin + there.offset(), 0, size, nearWalk);
        } else if (far.equals(here)) {
            far.walk(0, 0, 0, size, twinWalk);
        } else {
            bounce(far, here);
        }
        finishGets();
    }

    /** Unlike shapes meet in the packed form, a cache-sized piece at a time. */
    private void bounce(Shape far, Shape here) {
        if (bounce.byteSize() == 0) {
            bounce = MemorySegment.ofArray(new byte[BOUNCE_BYTES]);
        }
        near = bounce;
        long size = far.size();
        for (long from = 0; from < size; from += BOUNCE_BYTES) {
            long to = Math.min(size, from + BOUNCE_BYTES);
            if (putting) {
                here.walk(nearOrigin, -from, from, to, packer);
                far.walk(farOrigin, -from, from, to, farWalk);
            } else {
                far.walk(farOrigin, -from, from, to, farWalk);
                finishGets();
                here.walk(nearOrigin, -from, from, to, packer);
            }
        }
    }

    private void pack(long offset, long stride, long position, long step, long length, long count) {
        Object spread = viewOf(local, offset | stride | length);
        if (putting) {
            StridedCopy.write((MemorySegment) near, position, step, spread, offset, stride, length, count);
        } else {
            StridedCopy.read((MemorySegment) near, position, step, spread, offset, stride, length, count);
        }
    }

    @SuppressWarnings("UnusedVariable") // A mover's arguments.
    private void moveTwins(long offset, long stride, long position, long step, long length, long count) {
        move(farOrigin + offset, stride, nearOrigin + offset, stride, length, count);
    }

    private void move(long index, long stride, long offset, long step, long length, long count) {
        Object side = viewOf(near, offset | step | length);
        if (count > (putting ? 1 : MIN_STRIDED_GETS) && stride >= length && step >= length) {
            if (putting) {
                core().putStrided(index, stride, side, offset, step, length, count, pe);
            } else {
                core().getStrided(index, stride, side, offset, step, length, count, pe);
            }
            return;
        }
        for (long i = 0; i < count; i++) {
            if (putting) {
                core().put(index + i * stride, side, offset + i * step, length, pe);
            } else {
                core().get(index + i * stride, side, offset + i * step, length, pe, false);
            }
        }
        getsInFlight = !putting;
    }

    /** Whole elements of a Java array take the core's typed loops, which are faster than those over bytes. */
    @SuppressWarnings("ReferenceEquality") // The same array.
    private Object viewOf(Object side, long bits) {
        if (side != local || (bits & elementMask) == 0) {
            return side;
        }
        MemorySegment view = bytes.get();
        if (view == null || view.heapBase().orElse(null) != local) {
            view = Memory.segmentOf(local);
            bytes = new WeakReference<>(view);
        }
        return view;
    }

    private void finishGets() {
        if (getsInFlight) {
            getsInFlight = false;
            core().quiet(pe);
        }
    }

    private ContextCore core() {
        return Objects.requireNonNull(core);
    }
}
