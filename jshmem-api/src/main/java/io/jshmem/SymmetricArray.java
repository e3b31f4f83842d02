package io.jshmem;

import static io.jshmem.TransferChecks.checkSignalOutside;
import static io.jshmem.TransferChecks.countOf;
import static io.jshmem.TransferChecks.span;
import static io.jshmem.TransferChecks.writable;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Operators;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An array of which every PE has a copy, and the bulk transfers that all element types share.
 *
 * <p>An instance is an immutable view: a range of an allocation, and the {@link Context} that its operations use. PE
 * numbers are relative to that context's team. {@code index} and {@code stride} refer to this array on {@code pe};
 * {@code local} is the caller's side. A segment is read as elements in the machine's byte order.
 *
 * <p>A stride is the distance between the starts of consecutive elements or blocks. It must be at least 1, and at least
 * the block length. A {@link Patch} has more dimensions, and nonblocking and signalled transfers.
 *
 * @param <A> the symmetric array's own type
 * @param <J> the Java array of the same elements
 */
public abstract sealed class SymmetricArray<A extends SymmetricArray<A, J>, J> extends LocalCopy<J>
        permits SymmetricByteArray, SymmetricFloatArray, SymmetricDoubleArray, WaitableArray {
    final Context context;
    final ContextCore core;

    /** Threads may race to set it, since a view has only final fields. */
    private @Nullable LocalView localView;

    SymmetricArray(ElementType type, Allocation block, long offset, long length, Context context) {
        super(type, block, offset, length);
        this.context = context;
        this.core = context.core;
    }

    abstract A view(Allocation block, long offset, long length, Context context);

    /** Returns the view that the first call has made, so that {@code local()} in a loop allocates nothing. */
    @SuppressWarnings("unchecked") // A is this array's own type.
    final LocalView localView(Function<A, LocalView> factory) {
        block.checkLive();
        LocalView view = localView;
        if (view == null) {
            view = factory.apply((A) this);
            localView = view;
        }
        return view;
    }

    /** Returns a new Java array of this array's element type. */
    @Override
    public abstract J newArray(int length);

    /** Returns the length of a Java array of this array's element type. */
    @Override
    public abstract int lengthOf(J array);

    /** Returns the type of the elements. */
    public final ElementType elementType() {
        return type;
    }

    /** Returns the number of elements. */
    public final long length() {
        return length;
    }

    /** Returns the size in bytes. */
    public final long byteSize() {
        return bytes(length);
    }

    /** Returns a view of {@code length} elements from {@code from}. */
    public final A slice(long from, long length) {
        return view(block, range(from, length), length, context);
    }

    /** Returns a view whose operations use {@code context}, with PE numbers relative to its team. */
    public final A on(Context context) {
        context.checkOpen();
        return view(block, offsetIn(context.team().shmem), length, context);
    }

    /** Returns the context that this view's operations use. */
    public final Context context() {
        return context;
    }

    /** Returns a view of the same memory as bytes, in the machine's byte order. */
    public final SymmetricByteArray asBytes() {
        return new SymmetricByteArray(block, range(0, length), byteSize(), context);
    }

    /** Returns {@code pe}'s copy for plain loads and stores ({@code shmem_ptr}); empty unless it shares memory with this PE. */
    public final Optional<MemorySegment> segmentAt(int pe) {
        return segmentAt(context.team(), pe);
    }

    /** As {@link #segmentAt(int)}, with {@code pe} relative to {@code team} ({@code shmem_team_ptr}). */
    public final Optional<MemorySegment> segmentAt(Team team, int pe) {
        long start = offsetIn(team.shmem);
        MemorySegment remote = block.shmem.core.segment(team.worldPe(pe));
        return remote == null ? Optional.empty() : Optional.of(remote.asSlice(start, byteSize()));
    }

    /** Tells whether this array is still allocated and {@code pe} is in its team ({@code shmem_addr_accessible}). */
    public final boolean isAccessible(int pe) {
        return block.isLive() && pe >= 0 && pe < context.team().core.nPes();
    }

    /** Copies to {@code pe} from a Java array. On return the source may be reused; the data has arrived after the next quiet. */
    public final void put(long index, J local, int localOffset, int count, int pe) {
        core.put(range(index, count), local, start(local, localOffset, count), bytes(count), pe, true);
    }

    /** Copies to {@code pe} from this PE's copy of a symmetric array. On return the source may be reused; the data has arrived after the next quiet. */
    public final void put(long index, A local, long localOffset, long count, int pe) {
        if (isOneWord(local, count)) {
            core.putWord(
                    at(index, Long.BYTES),
                    heap.get(ValueLayout.JAVA_LONG_UNALIGNED, local.at(localOffset, Long.BYTES)),
                    pe);
        } else {
            core.put(range(index, count), heap, start(local, localOffset, count), bytes(count), pe, true);
        }
    }

    /** Copies to {@code pe} from a whole segment. On return the source may be reused; the data has arrived after the next quiet. */
    public final void put(long index, MemorySegment local, int pe) {
        core.put(range(index, countOf(local, type)), local, 0, local.byteSize(), pe, true);
    }

    /** Starts a copy to {@code pe} from a Java array, which must not change until the next quiet. */
    public final void putNbi(long index, J local, int localOffset, int count, int pe) {
        core.put(range(index, count), local, start(local, localOffset, count), bytes(count), pe, false);
    }

    /** Starts a copy to {@code pe} from this PE's copy of a symmetric array, which must not change until the next quiet. */
    public final void putNbi(long index, A local, long localOffset, long count, int pe) {
        core.put(range(index, count), heap, start(local, localOffset, count), bytes(count), pe, false);
    }

    /** Starts a copy to {@code pe} from a whole segment, which must not change until the next quiet. */
    public final void putNbi(long index, MemorySegment local, int pe) {
        core.put(range(index, countOf(local, type)), local, 0, local.byteSize(), pe, false);
    }

    /** Copies from {@code pe} into a Java array, which is filled on return. */
    public final void get(long index, J local, int localOffset, int count, int pe) {
        core.get(range(index, count), local, start(local, localOffset, count), bytes(count), pe, true);
    }

    /** Copies from {@code pe} into this PE's copy of a symmetric array, which is filled on return. */
    public final void get(long index, A local, long localOffset, long count, int pe) {
        if (isOneWord(local, count)) {
            Memory.store(
                    heap,
                    local.at(localOffset, Long.BYTES),
                    Long.BYTES,
                    core.load(at(index, Long.BYTES), Long.BYTES, pe));
        } else {
            core.get(range(index, count), heap, start(local, localOffset, count), bytes(count), pe, true);
        }
    }

    /** Copies from {@code pe} into a whole segment, which is filled on return. */
    public final void get(long index, MemorySegment local, int pe) {
        core.get(range(index, countOf(local, type)), writable(local), 0, local.byteSize(), pe, true);
    }

    /** Starts a copy from {@code pe} into a Java array, which is filled after the next quiet. */
    public final void getNbi(long index, J local, int localOffset, int count, int pe) {
        core.get(range(index, count), local, start(local, localOffset, count), bytes(count), pe, false);
    }

    /** Starts a copy from {@code pe} into this PE's copy of a symmetric array, which is filled after the next quiet. */
    public final void getNbi(long index, A local, long localOffset, long count, int pe) {
        core.get(range(index, count), heap, start(local, localOffset, count), bytes(count), pe, false);
    }

    /** Starts a copy from {@code pe} into a whole segment, which is filled after the next quiet. */
    public final void getNbi(long index, MemorySegment local, int pe) {
        core.get(range(index, countOf(local, type)), writable(local), 0, local.byteSize(), pe, false);
    }

    /**
     * Combines elements of a Java array into a range on {@code pe}: each becomes {@code element op value}. On return the
     * source may be reused. All has taken effect after the next quiet, and a fence orders it as it does a put.
     *
     * <p>The update of each element is atomic with respect to every other accumulate, whether of a range, a {@link Patch},
     * a layout or indices, so accumulates from any PEs and threads at once lose nothing. The range as a whole is not atomic.
     * Nor is the update atomic with respect to puts, stores and the scalar atomics: if one of those writes the same element
     * at the same time, either write may be lost.
     *
     * @throws IllegalArgumentException if the operator is not defined for one element of this type
     */
    public final void accumulate(ReduceOp op, long index, J local, int localOffset, int count, int pe) {
        accumulateRange(op, index, count, local, start(local, localOffset, count), pe);
    }

    /** Accumulates from this PE's copy of a symmetric array; see {@link #accumulate(ReduceOp, long, Object, int, int, int)}. */
    public final void accumulate(ReduceOp op, long index, A local, long localOffset, long count, int pe) {
        accumulateRange(op, index, count, heap, start(local, localOffset, count), pe);
    }

    /** Accumulates from a whole segment; see {@link #accumulate(ReduceOp, long, Object, int, int, int)}. */
    public final void accumulate(ReduceOp op, long index, MemorySegment local, int pe) {
        accumulateRange(op, index, countOf(local, type), local, 0, pe);
    }

    /**
     * Copies {@code values[i]} to element {@code indices[i]} on {@code pe}, in that order, as one message for many elements.
     * On return both arrays may be reused; the data has arrived after the next quiet.
     *
     * @throws IllegalArgumentException if the two arrays differ in length
     * @throws IndexOutOfBoundsException if an index lies outside this array; in that case no data is transferred
     */
    public final void putIndexed(long[] indices, J values, int pe) {
        core.scatter(null, indexed(indices, values), 1 << shift, indices, values, pe);
    }

    /** Reads element {@code indices[i]} on {@code pe} into {@code out[i]}, which is filled on return. It throws as {@link #putIndexed} does. */
    public final void getIndexed(long[] indices, J out, int pe) {
        core.gather(indexed(indices, out), 1 << shift, indices, out, pe);
    }

    /**
     * Puts from a Java array, then updates {@code signal} on {@code pe}. A PE that sees the update also sees the data.
     */
    public final void putSignal(
            long index, J local, int localOffset, int count, Signal signal, SignalOp op, long value, int pe) {
        putAndSignal(index, count, local, start(local, localOffset, count), signal, op, value, pe, true);
    }

    /**
     * Puts from this PE's copy of a symmetric array, then updates {@code signal} on {@code pe}. A PE that sees the
     * update also sees the data.
     */
    public final void putSignal(
            long index, A local, long localOffset, long count, Signal signal, SignalOp op, long value, int pe) {
        putAndSignal(index, count, heap, start(local, localOffset, count), signal, op, value, pe, true);
    }

    /**
     * Puts from a whole segment, then updates {@code signal} on {@code pe}. A PE that sees the update also sees the
     * data.
     */
    public final void putSignal(long index, MemorySegment local, Signal signal, SignalOp op, long value, int pe) {
        putAndSignal(index, countOf(local, type), local, 0, signal, op, value, pe, true);
    }

    /** Starts a put with a signal from a Java array, which must not change until the next quiet. */
    public final void putSignalNbi(
            long index, J local, int localOffset, int count, Signal signal, SignalOp op, long value, int pe) {
        putAndSignal(index, count, local, start(local, localOffset, count), signal, op, value, pe, false);
    }

    /** Starts a put with a signal from this PE's copy of a symmetric array, which must not change until the next quiet. */
    public final void putSignalNbi(
            long index, A local, long localOffset, long count, Signal signal, SignalOp op, long value, int pe) {
        putAndSignal(index, count, heap, start(local, localOffset, count), signal, op, value, pe, false);
    }

    /** Starts a put with a signal from a whole segment, which must not change until the next quiet. */
    public final void putSignalNbi(long index, MemorySegment local, Signal signal, SignalOp op, long value, int pe) {
        putAndSignal(index, countOf(local, type), local, 0, signal, op, value, pe, false);
    }

    /** Puts {@code count} evenly spaced elements from a Java array ({@code shmem_iput}). */
    public final void putStrided(
            long index, long stride, J local, int localOffset, int localStride, int count, int pe) {
        putBlockStrided(index, stride, local, localOffset, localStride, 1, count, pe);
    }

    /** Puts {@code count} evenly spaced elements from this PE's copy of a symmetric array ({@code shmem_iput}). */
    public final void putStrided(
            long index, long stride, A local, long localOffset, long localStride, long count, int pe) {
        putBlockStrided(index, stride, local, localOffset, localStride, 1, count, pe);
    }

    /** Puts {@code count} evenly spaced elements from a segment ({@code shmem_iput}). */
    public final void putStrided(
            long index, long stride, MemorySegment local, long localOffset, long localStride, long count, int pe) {
        putBlockStrided(index, stride, local, localOffset, localStride, 1, count, pe);
    }

    /** Puts evenly spaced blocks from a Java array ({@code shmem_ibput}). */
    public final void putBlockStrided(
            long index, long stride, J local, int localOffset, int localStride, int blockLength, int blocks, int pe) {
        long from = start(local, localOffset, span(localStride, blockLength, blocks));
        putBlocks(index, stride, local, from, localStride, blockLength, blocks, pe);
    }

    /** Puts evenly spaced blocks from this PE's copy of a symmetric array ({@code shmem_ibput}). */
    public final void putBlockStrided(
            long index,
            long stride,
            A local,
            long localOffset,
            long localStride,
            long blockLength,
            long blocks,
            int pe) {
        long from = start(local, localOffset, span(localStride, blockLength, blocks));
        putBlocks(index, stride, heap, from, localStride, blockLength, blocks, pe);
    }

    /** Puts evenly spaced blocks from a segment ({@code shmem_ibput}). */
    public final void putBlockStrided(
            long index,
            long stride,
            MemorySegment local,
            long localOffset,
            long localStride,
            long blockLength,
            long blocks,
            int pe) {
        long from = start(local, localOffset, span(localStride, blockLength, blocks));
        putBlocks(index, stride, local, from, localStride, blockLength, blocks, pe);
    }

    /** Gets {@code count} evenly spaced elements into a Java array ({@code shmem_iget}). */
    public final void getStrided(
            long index, long stride, J local, int localOffset, int localStride, int count, int pe) {
        getBlockStrided(index, stride, local, localOffset, localStride, 1, count, pe);
    }

    /** Gets {@code count} evenly spaced elements into this PE's copy of a symmetric array ({@code shmem_iget}). */
    public final void getStrided(
            long index, long stride, A local, long localOffset, long localStride, long count, int pe) {
        getBlockStrided(index, stride, local, localOffset, localStride, 1, count, pe);
    }

    /** Gets {@code count} evenly spaced elements into a segment ({@code shmem_iget}). */
    public final void getStrided(
            long index, long stride, MemorySegment local, long localOffset, long localStride, long count, int pe) {
        getBlockStrided(index, stride, local, localOffset, localStride, 1, count, pe);
    }

    /** Gets evenly spaced blocks into a Java array ({@code shmem_ibget}). */
    public final void getBlockStrided(
            long index, long stride, J local, int localOffset, int localStride, int blockLength, int blocks, int pe) {
        long from = start(local, localOffset, span(localStride, blockLength, blocks));
        getBlocks(index, stride, local, from, localStride, blockLength, blocks, pe);
    }

    /** Gets evenly spaced blocks into this PE's copy of a symmetric array ({@code shmem_ibget}). */
    public final void getBlockStrided(
            long index,
            long stride,
            A local,
            long localOffset,
            long localStride,
            long blockLength,
            long blocks,
            int pe) {
        long from = start(local, localOffset, span(localStride, blockLength, blocks));
        getBlocks(index, stride, heap, from, localStride, blockLength, blocks, pe);
    }

    /** Gets evenly spaced blocks into a segment ({@code shmem_ibget}). */
    public final void getBlockStrided(
            long index,
            long stride,
            MemorySegment local,
            long localOffset,
            long localStride,
            long blockLength,
            long blocks,
            int pe) {
        long from = start(local, localOffset, span(localStride, blockLength, blocks));
        getBlocks(index, stride, writable(local), from, localStride, blockLength, blocks, pe);
    }

    @Override
    public final String toString() {
        return "symmetric " + type + "[" + length + "] at heap offset " + offset;
    }

    final void atomicNbi(AtomicOp op, long index, long operand, long expected, J fetched, int at, int pe) {
        Objects.checkIndex(at, lengthOf(fetched));
        core.atomicNbi(op, at(index, 1 << shift), 1 << shift, operand, expected, fetched, at, pe);
    }

    final void accumulateAny(ReduceOp op, long[] indices, J values, int pe) {
        core.scatter(Operators.atomic(op, type), indexed(indices, values), 1 << shift, indices, values, pe);
    }

    private void putAndSignal(
            long index,
            long count,
            Object local,
            long from,
            Signal signal,
            SignalOp op,
            long value,
            int pe,
            boolean blocking) {
        long target = range(index, count);
        long signalOffset = checkSignalOutside(signal, block.shmem, target, bytes(count));
        core.putSignal(target, local, from, bytes(count), signalOffset, Operators.atomic(op), value, pe, blocking);
    }

    private void accumulateRange(ReduceOp op, long index, long count, Object local, long from, int pe) {
        AtomicOp atomic = Operators.atomic(op, type);
        long target = range(index, count);
        StridedShape shape = context.shapes.take().reset(bytes(count));
        core.accumulate(atomic, type.byteSize(), target, local, from, shape, pe);
        context.shapes.giveBack(shape);
    }

    private void putBlocks(
            long index, long stride, Object local, long from, long localStride, long block, long blocks, int pe) {
        long target = range(index, span(stride, block, blocks));
        core.putStrided(target, bytes(stride), local, from, bytes(localStride), bytes(block), blocks, pe);
    }

    private void getBlocks(
            long index, long stride, Object local, long from, long localStride, long block, long blocks, int pe) {
        long target = range(index, span(stride, block, blocks));
        core.getStrided(target, bytes(stride), local, from, bytes(localStride), bytes(block), blocks, pe);
    }

    /** Checks the arguments of an indexed call, and returns this array's heap offset. */
    private long indexed(long[] indices, J values) {
        TransferChecks.checkIndices(indices, lengthOf(values), length);
        return range(0, length);
    }
}
