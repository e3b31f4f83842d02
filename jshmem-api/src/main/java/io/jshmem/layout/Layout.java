package io.jshmem.layout;

import io.jshmem.ElementType;
import io.jshmem.spi.shape.LayoutTransfer;
import io.jshmem.spi.shape.Shape;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An immutable description of where data lies, relative to an origin, and in what order: MPI's derived datatype.
 *
 * <pre>{@code
 * Layout column = Layout.vector(rows, 1, columns, Layout.DOUBLE);
 * }</pre>
 *
 * <p>Sizes and bounds are in bytes and follow MPI's rules. A layout's bounds are those set by {@link #resized} on it or
 * on any of its parts. If none was resized, they enclose its data, and the upper bound is raised until the extent is a
 * multiple of the widest element. Copies of a layout lie one extent apart.
 *
 * <p>Strides and displacements may be negative. Blocks may overlap in a layout that is read; in one that is written, it
 * is not specified which of them wins. The memory that a layout itself needs grows with the size of its description,
 * not with its counts. Layouts may be shared by threads and PEs.
 *
 * <p>Every factory throws {@link IllegalArgumentException} for a negative count or block length, arrays of unequal
 * length, a size or bound beyond a {@code long}, or nesting deeper than 100.
 */
public final class Layout {
    private static final int MAX_DEPTH = 100;

    /** One {@code byte}. */
    public static final Layout BYTE = element(Byte.BYTES);

    /** One {@code short}. */
    public static final Layout SHORT = element(Short.BYTES);

    /** One {@code int}. */
    public static final Layout INT = element(Integer.BYTES);

    /** One {@code long}. */
    public static final Layout LONG = element(Long.BYTES);

    /** One {@code float}. */
    public static final Layout FLOAT = element(Float.BYTES);

    /** One {@code double}. */
    public static final Layout DOUBLE = element(Double.BYTES);

    final Shape shape;
    private final long size;
    private final @Nullable Span data;
    private final @Nullable Span explicitBounds;
    private final int alignment;
    private final long lowerBound;
    private final long extent;

    private Layout(Shape shape, long size, @Nullable Span data, @Nullable Span explicitBounds, int alignment) {
        if (shape.depth() > MAX_DEPTH) {
            throw new IllegalArgumentException("layouts may be nested " + MAX_DEPTH + " deep at most");
        }
        this.shape = shape;
        this.size = size;
        this.data = data;
        this.explicitBounds = explicitBounds;
        this.alignment = size == 0 ? 1 : alignment;
        long dataLength = data == null ? 0 : data.length();
        if (explicitBounds != null) {
            lowerBound = explicitBounds.lower();
            extent = explicitBounds.length();
        } else {
            lowerBound = data == null ? 0 : data.lower();
            extent = Math.multiplyExact(Math.ceilDiv(dataLength, alignment), alignment);
        }
    }

    /** Returns {@code count} copies of {@code element}, one extent apart. */
    public static Layout contiguous(long count, Layout element) {
        return checkingOverflow(() -> element.repeat(0, count, element.extent));
    }

    /** Returns {@code count} blocks of {@code blockLength} elements, whose starts are {@code stride} extents apart. */
    public static Layout vector(long count, long blockLength, long stride, Layout element) {
        return checkingOverflow(() -> hvector(count, blockLength, Math.multiplyExact(stride, element.extent), element));
    }

    /** As {@link #vector}, with the stride in bytes. */
    public static Layout hvector(long count, long blockLength, long byteStride, Layout element) {
        return checkingOverflow(() -> contiguous(blockLength, element).repeat(0, count, byteStride));
    }

    /** Returns blocks of the given lengths, in the order given, at displacements counted in extents of the element. */
    public static Layout indexed(long[] blockLengths, long[] displacements, Layout element) {
        return checkingOverflow(() -> join(blockLengths, displacements, element.extent, _ -> element));
    }

    /** As {@link #indexed}, with the displacements in bytes. */
    public static Layout hindexed(long[] blockLengths, long[] byteDisplacements, Layout element) {
        return checkingOverflow(() -> join(blockLengths, byteDisplacements, 1, _ -> element));
    }

    /** As {@link #hindexed}, with a layout of its own for each block. */
    public static Layout struct(long[] blockLengths, long[] byteDisplacements, Layout... elements) {
        if (elements.length != blockLengths.length) {
            throw new IllegalArgumentException(
                    blockLengths.length + " block lengths were given for " + elements.length + " layouts");
        }
        return checkingOverflow(() -> join(blockLengths, byteDisplacements, 1, i -> elements[i]));
    }

    /**
     * Returns a box of {@code subsizes} elements, from the indices {@code starts}, in a row-major array of {@code sizes}. The
     * bounds are those of the whole array. A box that extends beyond the array is an {@link IllegalArgumentException}.
     */
    public static Layout subarray(long[] sizes, long[] subsizes, long[] starts, Layout element) {
        boolean inside = sizes.length > 0 && subsizes.length == sizes.length && starts.length == sizes.length;
        for (int d = 0; inside && d < sizes.length; d++) {
            inside = (sizes[d] | subsizes[d] | starts[d]) >= 0 && starts[d] <= sizes[d] - subsizes[d];
        }
        if (!inside) {
            throw new IllegalArgumentException("a box of " + Arrays.toString(subsizes) + " from "
                    + Arrays.toString(starts) + " is not a part of an array of " + Arrays.toString(sizes));
        }
        return checkingOverflow(() -> {
            Layout box = element;
            long stride = element.extent;
            for (int d = sizes.length - 1; d >= 0; d--) {
                box = box.repeat(Math.multiplyExact(starts[d], stride), subsizes[d], stride);
                stride = Math.multiplyExact(stride, sizes[d]);
            }
            return resized(box, 0, stride);
        });
    }

    /** Returns the same data with a new lower bound and extent, which decide where further copies of it lie. */
    public static Layout resized(Layout layout, long lowerBound, long extent) {
        return checkingOverflow(() -> new Layout(
                layout.shape,
                layout.size,
                layout.data,
                new Span(lowerBound, Math.addExact(lowerBound, extent)),
                layout.alignment));
    }

    /** Returns the bytes of data, gaps not counted. */
    public long size() {
        return size;
    }

    /** Returns the lower bound. */
    public long lowerBound() {
        return lowerBound;
    }

    /** Returns the upper bound. */
    public long upperBound() {
        return lowerBound + extent;
    }

    /** Returns the upper bound minus the lower bound. */
    public long extent() {
        return extent;
    }

    /** Returns the offset of the lowest byte of data, whatever the bounds; 0 if there is none. */
    public long trueLowerBound() {
        return data == null ? 0 : data.lower();
    }

    /** Returns the offset just past the highest byte of data, whatever the bounds; 0 if there is none. */
    public long trueUpperBound() {
        return data == null ? 0 : data.upper();
    }

    /**
     * Copies data, without its gaps, into {@code packed}, until that is full or the data ends. To resume, call again
     * with {@code position} advanced by the result; a chunk may end inside an element.
     *
     * @param origin the byte of {@code source} that this layout's offsets count from
     * @param position the bytes of data to skip, from 0 to {@link #size}
     * @return the bytes copied
     * @throws IndexOutOfBoundsException before any byte moves, if any part of the layout lies outside {@code source}
     */
    public long pack(MemorySegment source, long origin, long position, MemorySegment packed) {
        return copy(source, origin, position, packed, true);
    }

    /** The reverse of {@link #pack}: spreads {@code packed} over {@code dest}, and leaves the gaps as they are. */
    public long unpack(MemorySegment dest, long origin, long position, MemorySegment packed) {
        return copy(dest, origin, position, packed, false);
    }

    @Override
    public String toString() {
        return "layout of " + size + " bytes with bounds " + lowerBound + " and " + upperBound();
    }

    /** Rejects an origin at which data would lie outside {@code bytes}. */
    void checkInside(long origin, long bytes, String side) {
        if (origin < 0 || origin > bytes || trueLowerBound() < -origin || trueUpperBound() > bytes - origin) {
            throw new IndexOutOfBoundsException(
                    "the layout covers bytes " + trueLowerBound() + " to " + trueUpperBound()
                            + " from its origin at byte " + origin + ", but " + side + " has " + bytes + " bytes");
        }
    }

    /** Rejects a layout with a block that starts or ends inside an element. */
    void checkWholeElements(ElementType type) {
        if (size > 0 && (shape.alignmentBits(0) & (type.byteSize() - 1)) != 0) {
            throw new IllegalArgumentException("an accumulate needs whole " + type + "s, but the " + this
                    + " has a block whose offset or length is not a multiple of " + type.byteSize());
        }
    }

    private long copy(MemorySegment unpacked, long origin, long position, MemorySegment packed, boolean packing) {
        checkInside(origin, unpacked.byteSize(), packing ? "the source" : "the destination");
        if (position < 0 || position > size) {
            throw new IndexOutOfBoundsException("position " + position + " is outside the layout's 0.." + size);
        }
        long bytes = Math.min(size - position, packed.byteSize());
        if (bytes > 0) {
            LayoutTransfer.copy(shape, unpacked, origin, position, position + bytes, packed, packing);
        }
        return bytes;
    }

    private static Layout element(int width) {
        return new Layout(Shape.block(0, width), width, new Span(0, width), null, width);
    }

    private Layout repeat(long offset, long count, long stride) {
        if (count < 0) {
            throw new IllegalArgumentException("a count or block length is " + count + ", but must be 0 or more");
        }
        long total = Math.multiplyExact(count, size);
        return new Layout(
                Shape.repeat(count, stride, shape).shifted(offset),
                total,
                Span.repeat(data, offset, count, stride),
                Span.repeat(explicitBounds, offset, count, stride),
                alignment);
    }

    private static Layout join(long[] blockLengths, long[] displacements, long unit, IntFunction<Layout> elements) {
        if (blockLengths.length != displacements.length) {
            throw new IllegalArgumentException(
                    blockLengths.length + " block lengths were given for " + displacements.length + " displacements");
        }
        List<Shape> shapes = new ArrayList<>();
        long size = 0;
        Span data = null;
        Span explicitBounds = null;
        int alignment = 1;
        for (int i = 0; i < blockLengths.length; i++) {
            Layout element = elements.apply(i);
            Layout block = element.repeat(Math.multiplyExact(displacements[i], unit), blockLengths[i], element.extent);
            shapes.add(block.shape);
            size = Math.addExact(size, block.size);
            data = Span.union(data, block.data);
            explicitBounds = Span.union(explicitBounds, block.explicitBounds);
            alignment = Math.max(alignment, block.alignment);
        }
        return new Layout(Shape.sequence(shapes), size, data, explicitBounds, alignment);
    }

    private static Layout checkingOverflow(Supplier<Layout> factory) {
        try {
            Layout layout = factory.get();
            long _ = Math.addExact(layout.lowerBound, layout.extent);
            return layout;
        } catch (ArithmeticException overflow) {
            throw new IllegalArgumentException("the layout's size or bounds do not fit in a long", overflow);
        }
    }
}
