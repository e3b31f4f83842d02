package io.jshmem.spi.shape;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.StridedCopy;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One put, get or accumulate between two layouts of equal size, or one packing, whose bounds have been checked. Offsets are in
 * bytes: in the heap on the remote side, and in a primitive array or a segment on the local side. Instances are pooled,
 * so a call allocates nothing.
 */
public final class LayoutTransfer {
    /** The direction of a transfer, and whether it blocks. */
    public enum Mode {
        PUT,
        PUT_NBI,
        GET,
        GET_NBI;

        public boolean isPut() {
            return this == PUT || this == PUT_NBI;
        }
    }
    /** The bounce buffer fits the second-level cache, and holds several columns of a large matrix. */
    private static final int BOUNCE_BYTES = 128 << 10;

    /** A thread's id selects its slot in the pool. Each slot has its own cache line. */
    private static final int POOL_SLOTS = 64;

    private static final int SLOT_SPACING = 16;
    private static final AtomicReferenceArray<@Nullable LayoutTransfer> POOL =
            new AtomicReferenceArray<>(POOL_SLOTS * SLOT_SPACING);

    private final BlockVisitor remoteVisitor = this::move;
    private final BlockVisitor localVisitor =
            (offset, stride, position, step, length, count) -> move(position, step, offset, stride, length, count);
    private final BlockVisitor sameShapeVisitor = this::moveSameShape;
    private final BlockVisitor packVisitor = new BlockVisitor() {
        @Override
        public void move(long offset, long stride, long position, long step, long length, long count) {
            pack(offset, stride, position, step, length, count);
        }

        @Override
        public boolean isLocal() {
            return true;
        }
    };
    private final RegularShape regularRemote = new RegularShape();
    private final RegularShape regularLocal = new RegularShape();
    private final StridedShape strided = new StridedShape();

    private @Nullable ContextCore core;
    private Object local = MemorySegment.NULL;
    private MemorySegment bounce = MemorySegment.NULL;

    /** The local memory of {@link #move}: {@link #local}, or else the packed bytes. */
    private Object buffer = MemorySegment.NULL;

    /** The bits that are 0 in the offset and length of whole elements of a Java array. */
    private long elementMask;

    /** The Java array as bytes, kept while the next calls use the same one. */
    private WeakReference<@Nullable MemorySegment> bytes = new WeakReference<>(null);

    private long remoteOrigin;
    private long localOrigin;
    private boolean putting;
    private boolean blocking;
    private int pe;

    /** What an accumulate applies, and to elements of which size. */
    private @Nullable AtomicOp op;

    private int width;
    private boolean getsInFlight;

    /** Returns a transfer that must then be {@linkplain #run run}. With an operation, a put accumulates. */
    public static LayoutTransfer to(ContextCore core, int pe, Mode mode, @Nullable AtomicOp op, int width) {
        LayoutTransfer transfer = acquire(mode.isPut());
        transfer.core = core;
        transfer.pe = pe;
        transfer.blocking = mode == Mode.PUT || mode == Mode.GET;
        transfer.op = op;
        transfer.width = width;
        return transfer;
    }

    public void run(Shape remoteShape, long remoteOrigin, Object local, Shape localShape, long localOrigin) {
        use(local, local);
        this.remoteOrigin = remoteOrigin;
        this.localOrigin = localOrigin;
        run(remoteShape, localShape);
        release();
    }

    /** Copies a shape's bytes {@code from} up to {@code to} out of {@code unpacked} to the start of {@code packed}, or back. */
    public static void copy(
            Shape shape,
            MemorySegment unpacked,
            long origin,
            long from,
            long to,
            MemorySegment packed,
            boolean packing) {
        LayoutTransfer transfer = acquire(packing);
        transfer.use(unpacked, packed);
        shape.walk(origin, -from, from, to, transfer.packVisitor);
        transfer.release();
    }

    private static LayoutTransfer acquire(boolean putting) {
        LayoutTransfer transfer = POOL.getAndSet(slot(), null);
        if (transfer == null) {
            transfer = new LayoutTransfer();
        }
        transfer.putting = putting;
        return transfer;
    }

    private void use(Object local, Object buffer) {
        this.local = local;
        this.buffer = buffer;
        elementMask = local instanceof MemorySegment ? 0 : (1 << Memory.shiftOf(local)) - 1;
    }

    private void release() {
        core = null;
        local = MemorySegment.NULL;
        buffer = MemorySegment.NULL;
        POOL.setRelease(slot(), this);
    }

    private static int slot() {
        return (int) (Thread.currentThread().threadId() % POOL_SLOTS) * SLOT_SPACING;
    }

    private void run(Shape remoteShape, Shape localShape) {
        long size = remoteShape.size();
        if (size == 0) {
            // Moves nothing, but has the PE number checked.
            core().put(remoteOrigin, MemorySegment.NULL, 0, 0, pe);
        } else if (regularRemote.set(remoteShape)
                && regularLocal.set(localShape)
                && regularRemote.pairWith(regularLocal, strided)) {
            Object side = viewOf(local, localShape.alignmentBits(0) | strided.blockBytes());
            moveStrided(remoteOrigin + regularRemote.offset(), side, localOrigin + regularLocal.offset(), blocking);
        } else if (localShape instanceof Shape.Blocks localBlocks && localBlocks.count() == 1) {
            remoteShape.walk(remoteOrigin, localOrigin + localBlocks.offset(), 0, size, remoteVisitor);
        } else if (remoteShape instanceof Shape.Blocks remoteBlocks && remoteBlocks.count() == 1) {
            localShape.walk(localOrigin, remoteOrigin + remoteBlocks.offset(), 0, size, localVisitor);
        } else if (remoteShape.equals(localShape)) {
            remoteShape.walk(0, 0, 0, size, sameShapeVisitor);
        } else {
            bounce(remoteShape, localShape);
        }
        finishGets();
    }

    /** Transfers between different shapes through a bounce buffer, one cache-sized piece at a time. */
    private void bounce(Shape remoteShape, Shape localShape) {
        long needed = Math.min(BOUNCE_BYTES, remoteShape.size());
        if (bounce.byteSize() < needed) {
            bounce = MemorySegment.ofArray(new byte[(int) needed]);
        }
        buffer = bounce;
        // The buffer is reused for the next piece.
        blocking = true;
        long size = remoteShape.size();
        for (long from = 0; from < size; from += BOUNCE_BYTES) {
            long to = Math.min(size, from + BOUNCE_BYTES);
            if (putting) {
                localShape.walk(localOrigin, -from, from, to, packVisitor);
                remoteShape.walk(remoteOrigin, -from, from, to, remoteVisitor);
            } else {
                remoteShape.walk(remoteOrigin, -from, from, to, remoteVisitor);
                finishGets();
                localShape.walk(localOrigin, -from, from, to, packVisitor);
            }
        }
    }

    private void pack(long offset, long stride, long position, long step, long length, long count) {
        Object unpacked = viewOf(local, offset | stride | length);
        if (putting) {
            StridedCopy.write((MemorySegment) buffer, position, step, unpacked, offset, stride, length, count);
        } else {
            StridedCopy.read((MemorySegment) buffer, position, step, unpacked, offset, stride, length, count);
        }
    }

    @SuppressWarnings("UnusedVariable") // The signature is that of BlockVisitor.
    private void moveSameShape(long offset, long stride, long position, long step, long length, long count) {
        move(remoteOrigin + offset, stride, localOrigin + offset, stride, length, count);
    }

    private void move(long index, long stride, long offset, long step, long length, long count) {
        Object side = viewOf(buffer, offset | step | length);
        // Gets do not wait one by one, so that they share a round trip.
        getsInFlight = !putting && blocking;
        if (count > 1 && stride >= length && step >= length) {
            strided.reset(length).repeat(count, stride, step);
            moveStrided(index, side, offset, putting && blocking);
            return;
        }
        for (long i = 0; i < count; i++) {
            if (op != null) {
                strided.reset(length);
                moveStrided(index + i * stride, side, offset + i * step, true);
            } else if (putting) {
                core().put(index + i * stride, side, offset + i * step, length, pe, blocking);
            } else {
                core().get(index + i * stride, side, offset + i * step, length, pe, false);
            }
        }
    }

    private void moveStrided(long index, Object side, long offset, boolean waiting) {
        if (op != null) {
            core().accumulate(op, width, index, side, offset, strided, pe);
        } else if (putting) {
            core().putStrided(index, side, offset, strided, pe, waiting);
        } else {
            core().getStrided(index, side, offset, strided, pe, waiting);
        }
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
