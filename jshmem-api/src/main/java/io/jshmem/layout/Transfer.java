package io.jshmem.layout;

import io.jshmem.SymmetricArray;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One put or get between two layouts of equal size whose bounds have been checked. Offsets are in bytes. */
final class Transfer<J> {
    private static final int BOUNCE_BYTES = 16 << 10;

    /** A strided get is a round trip of its own, which only this many blocks repay. */
    private static final int FEWEST_STRIDED_GETS = 8;

    private final SymmetricArray<?, J> remote;
    private final int shift;
    private final @Nullable J array;
    private final MemorySegment local;
    private final boolean putting;
    private final int pe;
    private boolean getsInFlight;

    /** {@code array} is the Java array behind {@code local}, if there is one. */
    Transfer(SymmetricArray<?, J> remote, int shift, @Nullable J array, MemorySegment local, boolean putting, int pe) {
        this.remote = remote;
        this.shift = shift;
        this.array = array;
        this.local = local;
        this.putting = putting;
        this.pe = pe;
    }

    void run(Shape far, long farOrigin, Shape near, long nearOrigin) {
        long size = far.size();
        if (size == 0) {
            // Moves nothing, but has the PE number checked.
            remote.put(0, MemorySegment.NULL, pe);
        } else if (far instanceof Shape.Blocks there
                && near instanceof Shape.Blocks here
                && (there.count() == here.count() || there.count() == 1 || here.count() == 1)) {
            long length = Math.min(there.length(), here.length());
            move(
                    farOrigin + there.offset(),
                    there.count() == 1 ? length : there.stride(),
                    nearOrigin + here.offset(),
                    here.count() == 1 ? length : here.stride(),
                    length,
                    Math.max(there.count(), here.count()));
        } else if (near instanceof Shape.Blocks here && here.count() == 1) {
            far.walk(farOrigin, nearOrigin + here.offset(), 0, size, this::move);
        } else if (far instanceof Shape.Blocks there && there.count() == 1) {
            near.walk(
                    nearOrigin,
                    farOrigin + there.offset(),
                    0,
                    size,
                    (offset, stride, position, step, length, count) ->
                            move(position, step, offset, stride, length, count));
        } else if (far.equals(near)) {
            far.walk(
                    0,
                    0,
                    0,
                    size,
                    (offset, stride, _, _, length, count) ->
                            move(farOrigin + offset, stride, nearOrigin + offset, stride, length, count));
        } else {
            bounce(far, farOrigin, near, nearOrigin);
        }
        finishGets();
    }

    /** Unlike shapes meet in the packed form, a cache-sized piece at a time. */
    private void bounce(Shape far, long farOrigin, Shape near, long nearOrigin) {
        long size = far.size();
        MemorySegment buffer = MemorySegment.ofArray(new byte[(int) Math.min(size, BOUNCE_BYTES)]);
        Mover packer = new Packer(local, buffer, putting);
        Transfer<byte[]> packed = new Transfer<>(remote.asBytes(), 0, null, buffer, putting, pe);
        Mover sender = packed::move;
        for (long from = 0; from < size; from += BOUNCE_BYTES) {
            long to = Math.min(size, from + BOUNCE_BYTES);
            if (putting) {
                near.walk(nearOrigin, -from, from, to, packer);
                far.walk(farOrigin, -from, from, to, sender);
            } else {
                far.walk(farOrigin, -from, from, to, sender);
                packed.finishGets();
                near.walk(nearOrigin, -from, from, to, packer);
            }
        }
    }

    private void move(long index, long stride, long offset, long step, long length, long count) {
        if (count > (putting ? 1 : FEWEST_STRIDED_GETS) && stride >= length && step >= length) {
            moveStrided(index, stride, offset, step, length, count);
            return;
        }
        for (long i = 0; i < count; i++) {
            moveBlock(index + i * stride, offset + i * step, length);
        }
        getsInFlight = !putting;
    }

    private void moveStrided(long index, long stride, long offset, long step, long length, long count) {
        if (array != null && areWholeElements(index | stride | offset | step | length)) {
            int from = (int) (offset >> shift);
            int by = (int) (step >> shift);
            int block = (int) (length >> shift);
            if (putting) {
                remote.putBlockStrided(index >> shift, stride >> shift, array, from, by, block, (int) count, pe);
            } else {
                remote.getBlockStrided(index >> shift, stride >> shift, array, from, by, block, (int) count, pe);
            }
        } else if (putting) {
            remote.asBytes().putBlockStrided(index, stride, local, offset, step, length, count, pe);
        } else {
            remote.asBytes().getBlockStrided(index, stride, local, offset, step, length, count, pe);
        }
    }

    private void moveBlock(long index, long offset, long length) {
        if (array != null && areWholeElements(index | offset | length)) {
            if (putting) {
                remote.put(index >> shift, array, (int) (offset >> shift), (int) (length >> shift), pe);
            } else {
                remote.getNbi(index >> shift, array, (int) (offset >> shift), (int) (length >> shift), pe);
            }
        } else if (putting) {
            remote.asBytes().put(index, local.asSlice(offset, length), pe);
        } else {
            remote.asBytes().getNbi(index, local.asSlice(offset, length), pe);
        }
    }

    /** Whole elements of a Java array take the core's typed loops, which are faster than those over bytes. */
    private boolean areWholeElements(long bits) {
        return (bits & ((1 << shift) - 1)) == 0;
    }

    private void finishGets() {
        if (getsInFlight) {
            getsInFlight = false;
            remote.context().peQuiet(pe);
        }
    }
}
