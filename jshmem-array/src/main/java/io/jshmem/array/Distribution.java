package io.jshmem.array;

import io.jshmem.ShmemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The shape of an array, and how it is cut into blocks. It is immutable: each option returns a new distribution, in which
 * it replaces the option's earlier value.
 *
 * <pre>{@code
 * Distribution.of(nx, ny, nz).ghosts(1).periodic(0)
 * }</pre>
 *
 * <p>The PEs form a grid with as many dimensions as the array, and are numbered in its row-major order. In each dimension
 * the blocks differ by at most one cell, and the larger come first. Where there are more PEs than cells, the last blocks are
 * empty.
 */
public final class Distribution {
    /** Leaves room for sizes in bytes, and for the buffers of ghost cells. */
    static final long MAX_CELLS = 1L << 56;

    final Box bounds;
    final int ghostWidth;
    final int[] grid;
    private final int periodicMask;

    private Distribution(Box bounds, int ghostWidth, int periodicMask, int[] grid) {
        this.bounds = bounds;
        this.ghostWidth = ghostWidth;
        this.periodicMask = periodicMask;
        this.grid = grid;
    }

    /**
     * Returns a distribution with these numbers of cells in each dimension, no ghost cells and the default grid.
     *
     * @throws IllegalArgumentException unless there are 1 to 7 numbers, none is negative, and their product is at most 2^56
     */
    public static Distribution of(long... shape) {
        if (Arrays.stream(shape).anyMatch(length -> length < 0)) {
            throw new IllegalArgumentException("the shape " + Arrays.toString(shape) + " has a negative length");
        }
        return new Distribution(Box.of(new long[shape.length], shape), 0, 0, new int[shape.length]).checkSize();
    }

    /**
     * As {@link #of}, with the shape of the array in a {@code .npy} file. It reads only the header, and is not collective.
     *
     * @throws ShmemException if the file cannot be read, is damaged or has a shape that {@link #of} refuses
     */
    public static Distribution ofFile(Path file) {
        return NpyReader.distributionOf(file);
    }

    /**
     * Surrounds each block with {@code width} layers of ghost cells. They may be wider than a neighbour's block.
     *
     * @throws IllegalArgumentException if {@code width} is negative, or makes the array larger than {@link #of} allows
     */
    public Distribution ghosts(int width) {
        if (width < 0) {
            throw new IllegalArgumentException("the width of the ghost cells is " + width + ", but must be 0 or more");
        }
        return new Distribution(bounds, width, periodicMask, grid).checkSize();
    }

    /**
     * Makes the ghost cells beyond each end of these dimensions, numbered from 0, mirror the cells at the other end.
     *
     * @throws IllegalArgumentException if the array lacks one of the dimensions
     */
    public Distribution periodic(int... dimensions) {
        int mask = 0;
        for (int d : dimensions) {
            if (d < 0 || d >= grid.length) {
                throw new IllegalArgumentException(
                        "dimension " + d + " cannot be periodic: the array has dimensions 0 to " + (grid.length - 1));
            }
            mask |= 1 << d;
        }
        return new Distribution(bounds, ghostWidth, mask, grid);
    }

    /**
     * Sets the number of PEs along each dimension. For a 0, and by default, the library chooses the numbers that give the
     * blocks the least surface. The product must be the job's number of PEs, which {@code create} checks.
     *
     * @throws IllegalArgumentException unless there is one number for each dimension, and none is negative
     */
    public Distribution grid(int... pes) {
        int[] copy = pes.clone();
        if (copy.length != grid.length || Arrays.stream(copy).anyMatch(count -> count < 0)) {
            throw new IllegalArgumentException("the grid is " + Arrays.toString(copy)
                    + ", but needs a number of PEs, or 0, for each of " + grid.length + " dimensions");
        }
        return new Distribution(bounds, ghostWidth, periodicMask, copy);
    }

    /** Returns the indices of the whole array, which start at 0. */
    public Box bounds() {
        return bounds;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Distribution && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /** Returns every option, as in {@code shape [8, 6], ghosts 1, periodic [0], grid [0, 0]}. */
    @Override
    public String toString() {
        return "shape " + Arrays.toString(bounds.hi) + ", ghosts " + ghostWidth + ", periodic "
                + IntStream.range(0, grid.length)
                        .filter(this::isPeriodic)
                        .boxed()
                        .toList() + ", grid "
                + Arrays.toString(grid);
    }

    boolean isPeriodic(int d) {
        return (periodicMask >> d & 1) != 0;
    }

    private Distribution checkSize() {
        double cells = Arrays.stream(bounds.hi)
                .mapToDouble(length -> Math.max(1, length + 2.0 * ghostWidth))
                .reduce(1, (a, b) -> a * b);
        if (cells > (double) MAX_CELLS) {
            throw new IllegalArgumentException("the shape " + Arrays.toString(bounds.hi) + " with ghosts " + ghostWidth
                    + " has more than the 2^56 cells that an array may have");
        }
        return this;
    }
}
