package io.jshmem.array;

import static java.util.Objects.requireNonNull;

import io.jshmem.Pending;
import io.jshmem.ReduceOp;
import io.jshmem.ShmemException;
import io.jshmem.SymmetricArray;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An array of which each PE of the job owns a block, and the operations that all element types share. Cells have global
 * indices, from 0. A Java array holds the cells of a {@link Box} from its start, in row-major order, and may be longer.
 *
 * <p>{@link #get}, {@link #startGet}, {@link #put} and {@link #accumulate} are one-sided, take any box of the array and may be
 * called by many threads at once. They throw {@link IndexOutOfBoundsException} if the box has a cell outside the array, and
 * {@link IllegalArgumentException} if it has another number of dimensions or the Java array is too short. No data has then
 * moved.
 *
 * <p>{@code create}, {@link #free}, {@code fill}, {@code reduce}, {@link #copyTo}, {@link #save} and {@link #load} are
 * collectives of the world team. Each sees every store, put and accumulate that any PE made before its own call, and its
 * effect is everywhere when it returns. None of them reads or writes ghost cells.
 *
 * <p>After {@link #free}, every access to the cells throws {@link IllegalStateException}.
 *
 * @param <D> the distributed array's own type
 * @param <J> the Java array of the same elements
 */
public abstract sealed class DistributedArray<D extends DistributedArray<D, J>, J>
        permits DistributedDoubleArray, DistributedFloatArray, DistributedLongArray, DistributedIntArray {
    final BlockStorage<?, J> storage;

    private final Box bounds;
    private boolean freed;

    DistributedArray(BlockStorage<?, J> storage) {
        this.storage = storage;

        this.bounds = storage.partition.bounds;
    }

    /** Returns the distribution that this array was created with. */
    public final Distribution distribution() {
        return storage.partition.distribution;
    }

    /** Returns the indices of the whole array. */
    public final Box bounds() {
        return bounds;
    }

    /** Returns the cells that this PE owns, without its ghost cells. There may be none. */
    public final Box localBox() {
        return storage.ownBox;
    }

    /**
     * Returns the cells that {@code pe} owns.
     *
     * @throws IllegalArgumentException if the job has no such PE
     */
    public final Box boxOf(int pe) {
        return storage.partition.boxOf(pe);
    }

    /**
     * Returns the PE that owns a cell.
     *
     * @throws IndexOutOfBoundsException if the cell is outside the array
     * @throws IllegalArgumentException unless there is one index for each dimension
     */
    public final int ownerOf(long... index) {
        return storage.partition.ownerOf(index);
    }

    /** Returns this PE's block with its ghost cells, for loops that compute on it. */
    public abstract LocalBlock local();

    /** Copies a box into {@code out}, which is filled on return. */
    public final void get(Box box, J out) {
        if (hasCells(box, out)) {
            storage.get(box, out);
        }
    }

    /**
     * Starts to copy a box into {@code out}, which is the result. Any number may be in flight, and each completes on its own.
     * A quiet or a barrier does not complete it, but this array's collectives do.
     */
    public final Pending<J> startGet(Box box, J out) {
        return hasCells(box, out)
                ? storage.startGet(box, out)
                : new PolledPending<>(storage.shmem, "an empty box", () -> true, out);
    }

    /** Copies {@code values} into a box. On return they may be reused; the data has arrived after the next quiet or barrier. */
    public final void put(Box box, J values) {
        if (hasCells(box, values)) {
            storage.write(null, box, values);
        }
    }

    /**
     * Combines {@code values} into the cells of a box. Accumulates that any PEs make at the same time lose nothing. On return
     * the values may be reused; all has taken effect after the next quiet or barrier.
     *
     * @throws IllegalArgumentException for an operator that a symmetric array of these elements cannot accumulate with
     */
    public final void accumulate(ReduceOp op, Box box, J values) {
        requireNonNull(op);
        if (hasCells(box, values)) {
            storage.write(op, box, values);
        }
    }

    /**
     * Sets this PE's ghost cells, those at edges and corners too, to what their owners had when they made the same call. Every PE
     * makes the call, from one thread at a time, but waits only for its neighbours, and needs no barrier before or after. It is
     * not a quiet: puts and accumulates count once they are complete.
     *
     * <p>Ghost cells change at no other time. Those beyond an edge that is not periodic, and those of an empty block, keep what the
     * program stored.
     */
    public final void updateGhosts() {
        checkLive();
        storage.ghosts.finish(storage.ghosts.start());
    }

    /**
     * Starts {@link #updateGhosts}. On return this PE may read and write its own cells, but not its ghost cells until the
     * update is complete. If an earlier update of this array is still in flight, this call completes it first.
     */
    @SuppressWarnings("NullAway") // Void has no other value.
    public final Pending<@Nullable Void> startUpdateGhosts() {
        checkLive();
        long update = storage.ghosts.start();
        return new PolledPending<>(
                storage.shmem,
                "its neighbours to update their ghost cells",
                () -> storage.ghosts.tryFinish(update),
                null);
    }

    /**
     * Copies every cell into {@code other}, which may have any distribution. Collective.
     *
     * @throws IllegalArgumentException if the shapes differ
     */
    public final void copyTo(D other) {
        DistributedArray<D, J> target = other;
        target.checkLive();
        if (!bounds.equals(target.bounds)) {
            throw new IllegalArgumentException("cannot copy " + this + " to " + target + "; the shapes must be equal");
        }
        BlockStorage<?, J> to = target.storage;
        to.awaitGets();
        enter();
        if (!to.equals(storage) && !to.ownBox.isEmpty()) {
            storage.get(
                    to.ownBox, to.block.localSegment(), to.storedBox.positionOf(to.ownBox.lo), to.storedBox.strides());
        }
        storage.barrier();
    }

    /**
     * Writes this array to a NumPy {@code .npy} file, in a directory that all PEs share. Collective. The data goes to a
     * temporary file beside it, which replaces {@code file} once it is on the disk. So whenever the job is killed, {@code file} is
     * either the old one or the new one, whole. The next save removes a temporary file that a killed job left.
     *
     * @throws ShmemException on every PE if any cannot write its part; {@code file} is then unchanged
     */
    public final void save(Path file) {
        enter();
        NpyWriter.save(storage, file);
    }

    /**
     * Reads this array from a NumPy {@code .npy} file of version 1 to 3, in either byte order, and in C or Fortran order.
     * Collective. Any number of PEs may have written it.
     *
     * @throws ShmemException on every PE if any cannot read the file, or if it is damaged or has another shape or element type.
     *     The array is then unchanged, unless reading failed partway.
     */
    public final void load(Path file) {
        enter();
        NpyReader.load(storage, file);
    }

    /** Completes this array's nonblocking operations, and frees its memory. Collective. */
    public final void free() {
        checkLive();
        storage.free();
        freed = true;
    }

    @Override
    public final String toString() {
        return "distributed " + storage.type + Arrays.toString(bounds.hi);
    }

    /** A collective that passes each run of this PE's own cells to {@code fill}. */
    final <A extends SymmetricArray<A, J>> void fillRuns(A block, Consumer<A> fill) {
        enter();
        long length = storage.runLength();
        storage.runStarts().forEach(start -> fill.accept(block.slice(start, length)));
        storage.barrier();
    }

    final J reduceCells(ReduceOp op) {
        enter();
        return storage.reduce(op);
    }

    /** Begins a collective. */
    final void enter() {
        checkLive();
        storage.barrier();
    }

    /** Checks the arguments of a one-sided call, and tells whether it has anything to move. */
    private boolean hasCells(Box box, J values) {
        checkLive();
        bounds.checkEncloses(box);
        long size = box.size();
        if (size > storage.block.lengthOf(values)) {
            throw new IllegalArgumentException("the box " + box + " has " + size
                    + " cells, but the Java array has only " + storage.block.lengthOf(values));
        }
        return size > 0;
    }

    private void checkLive() {
        if (freed) {
            throw new IllegalStateException(this + " was used after it was freed");
        }
    }
}
