package io.jshmem.spi;

import org.jspecify.annotations.Nullable;

/**
 * One stream of untyped one-sided operations. The caller has checked every range; the core checks the PE number, which
 * is relative to the context's team.
 *
 * <p>Offsets, strides, widths and sizes are in bytes. {@code local} is a primitive array or a {@code MemorySegment}.
 * Scalars travel as sign-extended bits.
 */
public interface ContextCore {
    long load(long offset, int width, int pe);

    void store(long offset, int width, long bits, int pe);

    /**
     * As {@link #store} of a long, but ordered only as weakly as a put, which lets the JIT hoist checks out of a loop.
     */
    default void putWord(long offset, long bits, int pe) {
        store(offset, Long.BYTES, bits, pe);
    }

    /** Copies to a PE. A call that is not {@code blocking} may read {@code local} until the next quiet. */
    void put(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking);

    default void put(long offset, Object local, long localOffset, long bytes, int pe) {
        put(offset, local, localOffset, bytes, pe, true);
    }

    /** Copies from a PE. A call that is not {@code blocking} has filled {@code local} after the next quiet. */
    void get(long offset, Object local, long localOffset, long bytes, int pe, boolean blocking);

    default void get(long offset, Object local, long localOffset, long bytes, int pe) {
        get(offset, local, localOffset, bytes, pe, true);
    }

    /** As {@link #put}, for the bytes of a shape. The shape itself has been read on return. */
    void putStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking);

    /** A blocking put of evenly spaced blocks, which need not make a shape. */
    default void putStrided(
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks,
            int pe) {
        putStrided(
                offset,
                local,
                localOffset,
                new StridedShape().reset(block).repeat(blocks, stride, localStride),
                pe,
                true);
    }

    /** As {@link #get}, for the bytes of a shape. The shape itself has been read on return. */
    void getStrided(long offset, Object local, long localOffset, StridedShape shape, int pe, boolean blocking);

    /** A blocking get of evenly spaced blocks, which need not make a shape. */
    default void getStrided(
            long offset,
            long stride,
            Object local,
            long localOffset,
            long localStride,
            long block,
            long blocks,
            int pe) {
        getStrided(
                offset,
                local,
                localOffset,
                new StridedShape().reset(block).repeat(blocks, stride, localStride),
                pe,
                true);
    }

    /**
     * As a blocking {@link #putStrided}, but combines each element into its destination. That is atomic with respect to
     * other accumulates and to {@link #scatter} with an operation.
     */
    void accumulate(AtomicOp op, int width, long offset, Object local, long localOffset, StridedShape shape, int pe);

    /** Applies an atomic and returns the old value. */
    long atomic(AtomicOp op, long offset, int width, long operand, long expected, int pe);

    /** Applies an atomic without fetching its result. */
    void post(AtomicOp op, long offset, int width, long operand, int pe);

    /** Applies an atomic; after the next quiet the old value is in the primitive array {@code fetched}. */
    void atomicNbi(AtomicOp op, long offset, int width, long operand, long expected, Object fetched, int at, int pe);

    /**
     * Applies an atomic to the elements at {@code offset + indices[i] * width}, with the operands in a primitive array,
     * or stores the operands if {@code op} is null. Both arrays have been read on return.
     */
    void scatter(@Nullable AtomicOp op, long offset, int width, long[] indices, Object values, int pe);

    /** Reads the elements at {@code offset + indices[i] * width} into a primitive array. */
    void gather(long offset, int width, long[] indices, Object out, int pe);

    /** Updates a signal after all earlier writes to that PE, and sends it without delay. */
    void signal(long signalOffset, AtomicOp op, long value, int pe);

    void putSignal(
            long offset,
            Object local,
            long localOffset,
            long bytes,
            long signalOffset,
            AtomicOp op,
            long value,
            int pe,
            boolean blocking);

    void putStridedSignal(
            long offset,
            Object local,
            long localOffset,
            StridedShape shape,
            long signalOffset,
            AtomicOp op,
            long value,
            int pe,
            boolean blocking);

    void fence();

    void quiet();

    void quiet(int pe);

    /** Starts or continues a quiet for one PE, without waiting, and tells whether it is complete. */
    boolean tryQuiet(int pe);

    /** As {@link #tryQuiet(int)}, for all PEs. */
    boolean tryQuiet();

    /**
     * Makes all earlier operations take effect before the next one on {@code pe}. That is a quiet, except for writes to
     * that PE, which may only be fenced. Returns true if those writes are complete too.
     */
    default boolean quietBefore(int pe) {
        quiet();
        return true;
    }

    /** Lets signals be coalesced into packets, as other small operations are. */
    void batch(boolean on);

    /** Quiets, and rejects all later calls. */
    void close();
}
