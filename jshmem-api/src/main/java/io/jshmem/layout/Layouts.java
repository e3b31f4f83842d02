package io.jshmem.layout;

import static io.jshmem.spi.ApiAccess.API;
import static io.jshmem.spi.shape.LayoutTransfer.Mode.GET;
import static io.jshmem.spi.shape.LayoutTransfer.Mode.GET_NBI;
import static io.jshmem.spi.shape.LayoutTransfer.Mode.PUT;
import static io.jshmem.spi.shape.LayoutTransfer.Mode.PUT_NBI;
import static java.util.Objects.requireNonNull;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricArray;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Operators;
import io.jshmem.spi.shape.LayoutTransfer;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Puts, gets and accumulates with a {@link Layout} on each side.
 *
 * <pre>{@code
 * Layout column = Layout.vector(n, 1, n, Layout.DOUBLE);
 * Layouts.put(matrix, 3, column, values, 0, Layout.contiguous(n, Layout.DOUBLE), pe);   // into column 3 on pe
 * }</pre>
 *
 * <p>{@code index} and {@code localOffset} place the origins of the layouts, in elements of the symmetric array's type.
 * The n-th byte of one layout goes to the n-th byte of the other. The operations use the array's context, and complete
 * as {@linkplain SymmetricArray its own} do. A put with a signal is a put, a fence and an update of the signal, all on
 * that context, so a PE that sees the update also sees the data. An accumulate combines elements of the array's type,
 * as atomically as {@linkplain SymmetricArray#accumulate(ReduceOp, long, Object, int, int, int) that of a range}.
 *
 * <p>Before any byte moves, each method throws {@link IllegalArgumentException} if the layouts differ in size, and
 * {@link IndexOutOfBoundsException} if either extends beyond its array. An accumulate also throws {@link
 * IllegalArgumentException} if a block of either layout does not consist of whole elements.
 */
public final class Layouts {
    private Layouts() {}

    /** Puts from a Java array, with both origins at element 0. */
    public static <J> void put(SymmetricArray<?, J> array, Layout layout, J local, Layout localLayout, int pe) {
        put(array, 0, layout, local, 0, localLayout, pe);
    }

    /** Puts from a Java array, which may be reused on return. */
    public static <J> void put(
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            int pe) {
        transfer(PUT, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Puts from this PE's copy of a symmetric array, which may be reused on return. */
    public static <A extends SymmetricArray<A, J>, J> void put(
            A array, long index, Layout layout, A local, long localOffset, Layout localLayout, int pe) {
        transfer(PUT, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Puts from a segment, which may be reused on return. */
    public static void put(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            int pe) {
        transfer(PUT, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Starts a put from a Java array, which must not change until the next quiet. */
    public static <J> void putNbi(
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            int pe) {
        transfer(PUT_NBI, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Starts a put from this PE's copy of a symmetric array, which must not change until the next quiet. */
    public static <A extends SymmetricArray<A, J>, J> void putNbi(
            A array, long index, Layout layout, A local, long localOffset, Layout localLayout, int pe) {
        transfer(PUT_NBI, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Starts a put from a segment, which must not change until the next quiet. */
    public static void putNbi(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            int pe) {
        transfer(PUT_NBI, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Puts from a Java array, then updates {@code signal}. */
    public static <J> void putSignal(
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(PUT, array, index, layout, local, localOffset, localLayout, signal, op, value, pe);
    }

    /** Puts from this PE's copy of a symmetric array, then updates {@code signal}. */
    public static <A extends SymmetricArray<A, J>, J> void putSignal(
            A array,
            long index,
            Layout layout,
            A local,
            long localOffset,
            Layout localLayout,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(PUT, array, index, layout, local, localOffset, localLayout, signal, op, value, pe);
    }

    /** Puts from a segment, then updates {@code signal}. */
    public static void putSignal(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(PUT, array, index, layout, local, localOffset, localLayout, signal, op, value, pe);
    }

    /** Starts a put with a signal from a Java array, which must not change until the next quiet. */
    public static <J> void putSignalNbi(
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(PUT_NBI, array, index, layout, local, localOffset, localLayout, signal, op, value, pe);
    }

    /** Starts a put with a signal from this PE's copy of a symmetric array, which must not change until the next quiet. */
    public static <A extends SymmetricArray<A, J>, J> void putSignalNbi(
            A array,
            long index,
            Layout layout,
            A local,
            long localOffset,
            Layout localLayout,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(PUT_NBI, array, index, layout, local, localOffset, localLayout, signal, op, value, pe);
    }

    /** Starts a put with a signal from a segment, which must not change until the next quiet. */
    public static void putSignalNbi(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        putAndSignal(PUT_NBI, array, index, layout, local, localOffset, localLayout, signal, op, value, pe);
    }

    /** Gets into a Java array, with both origins at element 0. */
    public static <J> void get(SymmetricArray<?, J> array, Layout layout, J local, Layout localLayout, int pe) {
        get(array, 0, layout, local, 0, localLayout, pe);
    }

    /** Gets into a Java array, which is filled on return. */
    public static <J> void get(
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            int pe) {
        transfer(GET, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Gets into this PE's copy of a symmetric array, which is filled on return. */
    public static <A extends SymmetricArray<A, J>, J> void get(
            A array, long index, Layout layout, A local, long localOffset, Layout localLayout, int pe) {
        transfer(GET, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Gets into a segment, which is filled on return. */
    public static void get(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            int pe) {
        transfer(GET, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Starts a get into a Java array, which is filled after the next quiet. */
    public static <J> void getNbi(
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            int pe) {
        transfer(GET_NBI, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Starts a get into this PE's copy of a symmetric array, which is filled after the next quiet. */
    public static <A extends SymmetricArray<A, J>, J> void getNbi(
            A array, long index, Layout layout, A local, long localOffset, Layout localLayout, int pe) {
        transfer(GET_NBI, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Starts a get into a segment, which is filled after the next quiet. */
    public static void getNbi(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            int pe) {
        transfer(GET_NBI, null, array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Accumulates from a Java array, which may be reused on return. */
    public static <J> void accumulate(
            ReduceOp op,
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            int pe) {
        transfer(PUT, requireNonNull(op), array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Accumulates from this PE's copy of a symmetric array, which may be reused on return. */
    public static <A extends SymmetricArray<A, J>, J> void accumulate(
            ReduceOp op, A array, long index, Layout layout, A local, long localOffset, Layout localLayout, int pe) {
        transfer(PUT, requireNonNull(op), array, index, layout, local, localOffset, localLayout, pe);
    }

    /** Accumulates from a segment, which may be reused on return. */
    public static void accumulate(
            ReduceOp op,
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            int pe) {
        transfer(PUT, requireNonNull(op), array, index, layout, local, localOffset, localLayout, pe);
    }

    private static void putAndSignal(
            LayoutTransfer.Mode mode,
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            Object local,
            long localOffset,
            Layout localLayout,
            Signal signal,
            SignalOp op,
            long value,
            int pe) {
        long signalOffset = API.offset(signal, array);
        AtomicOp update = Operators.atomic(op);
        transfer(mode, null, array, index, layout, local, localOffset, localLayout, pe);
        ContextCore core = API.context(array);
        core.fence();
        core.signal(signalOffset, update, value, pe);
    }

    /** The local side is a Java array, a symmetric array or a segment. With an operator, a put accumulates. */
    private static void transfer(
            LayoutTransfer.Mode mode,
            @Nullable ReduceOp op,
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            Object local,
            long localOffset,
            Layout localLayout,
            int pe) {
        if (layout.size() != localLayout.size()) {
            throw new IllegalArgumentException("the remote layout holds " + layout.size() + " bytes and the local one "
                    + localLayout.size() + "; they must be equal");
        }
        ElementType type = array.elementType();
        if (op != null) {
            layout.checkWholeElements(type);
            localLayout.checkWholeElements(type);
        }
        if (!mode.isPut() && local instanceof MemorySegment segment && segment.isReadOnly()) {
            throw new IllegalArgumentException("a get cannot fill a read-only segment");
        }
        long origin = originOf(index, type);
        long localOrigin = originOf(localOffset, type);
        layout.checkInside(origin, array.byteSize(), "the symmetric array");
        localLayout.checkInside(localOrigin, sizeOf(local, type), "the local side");
        Object memory = local;
        if (local instanceof SymmetricArray<?, ?> symmetric) {
            memory = API.heap(symmetric);
            localOrigin += API.offset(symmetric);
        }
        AtomicOp atomic = op == null ? null : Operators.atomic(op, type);
        long offset = API.offset(array) + origin;
        LayoutTransfer.to(API.context(array), pe, mode, atomic, type.byteSize())
                .run(layout.shape, offset, memory, localLayout.shape, localOrigin);
    }

    private static long originOf(long index, ElementType type) {
        if (index < 0 || index > Long.MAX_VALUE / Long.BYTES) {
            throw new IndexOutOfBoundsException("an origin at element " + index + " lies outside any array");
        }
        return index << type.shift();
    }

    private static long sizeOf(Object local, ElementType type) {
        if (local instanceof SymmetricArray<?, ?> symmetric) {
            return symmetric.byteSize();
        }
        return local instanceof MemorySegment segment
                ? segment.byteSize()
                : (long) Array.getLength(local) << type.shift();
    }
}
