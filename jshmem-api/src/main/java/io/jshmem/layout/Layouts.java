package io.jshmem.layout;

import static io.jshmem.spi.ApiAccess.API;

import io.jshmem.SymmetricArray;
import io.jshmem.spi.Memory;
import io.jshmem.spi.shape.LayoutTransfer;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;

/**
 * Puts and gets with a {@link Layout} on each side.
 *
 * <pre>{@code
 * Layout column = Layout.vector(n, 1, n, Layout.DOUBLE);
 * Layouts.put(matrix, 3, column, values, 0, Layout.contiguous(n, Layout.DOUBLE), pe);   // into column 3 on pe
 * }</pre>
 *
 * <p>{@code index} and {@code localOffset} place the origins of the layouts, in elements of the symmetric array's type.
 * The n-th byte of one layout goes to the n-th byte of the other. The operations use the array's context, and complete
 * as its own do: a put has arrived after the next quiet, and a get has filled its destination on return.
 *
 * <p>Before any byte moves, each method throws {@link IllegalArgumentException} if the layouts differ in size, and
 * {@link IndexOutOfBoundsException} if either extends beyond its array.
 */
public final class Layouts {
    private Layouts() {}

    /** Puts from a Java array, with both origins at element 0. */
    public static <J> void put(SymmetricArray<?, J> array, Layout layout, J local, Layout localLayout, int pe) {
        put(array, 0, layout, local, 0, localLayout, pe);
    }

    /** Puts from a Java array. */
    public static <J> void put(
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            int pe) {
        transfer(array, index, layout, local, 0, sizeOf(local), localOffset, localLayout, true, pe);
    }

    /** Puts from this PE's copy of a symmetric array. */
    public static <A extends SymmetricArray<A, J>, J> void put(
            A array, long index, Layout layout, A local, long localOffset, Layout localLayout, int pe) {
        MemorySegment heap = API.heap(local);
        transfer(array, index, layout, heap, API.offset(local), local.byteSize(), localOffset, localLayout, true, pe);
    }

    /** Puts from a segment. */
    public static void put(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            int pe) {
        transfer(array, index, layout, local, 0, local.byteSize(), localOffset, localLayout, true, pe);
    }

    /** Gets into a Java array, with both origins at element 0. */
    public static <J> void get(SymmetricArray<?, J> array, Layout layout, J local, Layout localLayout, int pe) {
        get(array, 0, layout, local, 0, localLayout, pe);
    }

    /** Gets into a Java array. */
    public static <J> void get(
            SymmetricArray<?, J> array,
            long index,
            Layout layout,
            J local,
            int localOffset,
            Layout localLayout,
            int pe) {
        transfer(array, index, layout, local, 0, sizeOf(local), localOffset, localLayout, false, pe);
    }

    /** Gets into this PE's copy of a symmetric array. */
    public static <A extends SymmetricArray<A, J>, J> void get(
            A array, long index, Layout layout, A local, long localOffset, Layout localLayout, int pe) {
        MemorySegment heap = API.heap(local);
        transfer(array, index, layout, heap, API.offset(local), local.byteSize(), localOffset, localLayout, false, pe);
    }

    /** Gets into a segment. */
    public static void get(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            MemorySegment local,
            long localOffset,
            Layout localLayout,
            int pe) {
        if (local.isReadOnly()) {
            throw new IllegalArgumentException("a get cannot fill a read-only segment");
        }
        transfer(array, index, layout, local, 0, local.byteSize(), localOffset, localLayout, false, pe);
    }

    /** The local side is {@code localBytes} of a primitive array or a segment, from {@code localStart}. */
    private static void transfer(
            SymmetricArray<?, ?> array,
            long index,
            Layout layout,
            Object local,
            long localStart,
            long localBytes,
            long localOffset,
            Layout localLayout,
            boolean putting,
            int pe) {
        if (layout.size() != localLayout.size()) {
            throw new IllegalArgumentException("the remote layout holds " + layout.size() + " bytes and the local one "
                    + localLayout.size() + "; they must be equal");
        }
        int shift = Long.numberOfTrailingZeros(array.byteSize()) - Long.numberOfTrailingZeros(array.length());
        long origin = originOf(index, shift);
        long localOrigin = originOf(localOffset, shift);
        layout.checkInside(origin, array.byteSize(), "the symmetric array");
        localLayout.checkInside(localOrigin, localBytes, "the local side");
        LayoutTransfer.run(
                API.context(array),
                layout.shape,
                API.offset(array) + origin,
                local,
                localLayout.shape,
                localStart + localOrigin,
                putting,
                pe);
    }

    private static long originOf(long index, int shift) {
        if (index < 0 || index > Long.MAX_VALUE / Long.BYTES) {
            throw new IndexOutOfBoundsException("an origin at element " + index + " lies outside any array");
        }
        return index << shift;
    }

    private static long sizeOf(Object array) {
        return (long) Array.getLength(array) << Memory.shiftOf(array);
    }
}
