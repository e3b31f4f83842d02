package io.jshmem.array;

import io.jshmem.ElementType;
import io.jshmem.Patch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The copies that a ghost update makes on one PE.
 *
 * <p>A PE's ghost cells are cut into pieces, each of which mirrors a box of one block. The pieces from other PEs arrive in its
 * inbox, packed and in the order of their sources. Each PE can work out any PE's pieces, so a sender knows where its own go.
 */
final class GhostPlan {
    /** Limits how often the ghost cells repeat a small periodic array, as each repetition is a piece. */
    private static final int MAX_REPETITIONS = 100_000;

    /** The arguments of a patch transfer, in elements. Its local side is this PE's block. */
    record Copy(Patch patch, long index, long blockIndex) {}

    /** What this PE puts into the inbox of one other PE. */
    record Neighbour(int pe, List<Copy> sends) {}

    /** Ghost cells, and the first of the cells that they mirror. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record Piece(Box ghosts, long[] mirrored, int source) {}

    final List<Neighbour> neighbours = new ArrayList<>();

    /** From the inbox into the ghost cells. */
    final List<Copy> receives = new ArrayList<>();

    /** From this PE's own cells into its ghost cells, across a periodic edge. */
    final List<Copy> wraps = new ArrayList<>();

    final long inboxLength;

    private final Partition partition;
    private final ElementType type;
    private final Box stored;

    GhostPlan(Partition partition, ElementType type, int myPe) {
        this.type = type;
        this.partition = partition;
        checkRepetitions();
        this.stored = partition.storedBoxOf(myPe);
        List<Piece> pieces = piecesOf(myPe);
        long position = 0;
        for (Piece piece : pieces) {

            if (piece.source == myPe) {
                wraps.add(copy(piece, stored.positionOf(piece.mirrored), stored.strides(), piece.ghosts.lo));
            } else {
                receives.add(copy(piece, position, piece.ghosts.strides(), piece.ghosts.lo));
                position += piece.ghosts.size();
            }
        }
        this.inboxLength = position;
        // All blocks have ghost cells of one width, so the PEs that send to this one are those that it sends to.
        pieces.stream()
                .mapToInt(Piece::source)
                .filter(pe -> pe != myPe)
                .distinct()
                .forEach(pe -> neighbours.add(new Neighbour(pe, sends(myPe, pe))));
    }

    private Copy copy(Piece piece, long index, long[] strides, long[] firstCell) {
        return new Copy(
                new Patch(type).set(piece.ghosts.lengths(), strides, stored.strides()),
                index,
                stored.positionOf(firstCell));
    }

    private List<Copy> sends(int myPe, int target) {
        List<Copy> sends = new ArrayList<>();
        long position = 0;
        for (Piece piece : piecesOf(target)) {
            if (piece.source == myPe) {
                sends.add(copy(piece, position, piece.ghosts.strides(), piece.mirrored));
            }
            position += piece.source == target ? 0 : piece.ghosts.size();
        }
        return sends;
    }

    private List<Piece> piecesOf(int pe) {
        Box own = partition.boxOf(pe);
        List<Piece> pieces = new ArrayList<>();
        if (!own.isEmpty()) {
            cut(own, 0, own.grow(partition.ghostWidth), pieces);
        }
        pieces.sort(Comparator.comparingInt(Piece::source));
        return pieces;
    }

    /** Cuts a box at the edges of the blocks and of their periodic images, in dimension {@code d} and those after it. */
    private void cut(Box own, int d, Box box, List<Piece> pieces) {
        long[] shape = partition.bounds.hi;
        if (d == shape.length) {
            long[] mirrored = new long[d];
            Arrays.setAll(mirrored, each -> Math.floorMod(box.lo[each], shape[each]));
            if (!box.equals(own)) {
                pieces.add(new Piece(box, mirrored, partition.ownerOf(mirrored)));
            }
            return;
        }
        boolean periodic = partition.distribution.isPeriodic(d);
        long end = periodic ? box.hi[d] : Math.min(box.hi[d], shape[d]);
        for (long lo = periodic ? box.lo[d] : Math.max(box.lo[d], 0), hi; lo < end; lo = hi) {
            long mirrored = Math.floorMod(lo, shape[d]);
            hi = Math.min(end, lo + partition.starts[d][partition.coordinateOf(d, mirrored) + 1] - mirrored);
            Box slice = new Box(box.lo.clone(), box.hi.clone());
            slice.lo[d] = lo;
            slice.hi[d] = hi;
            cut(own, d + 1, slice, pieces);
        }
    }

    private void checkRepetitions() {
        double repetitions = IntStream.range(0, partition.grid.length)
                .filter(partition.distribution::isPeriodic)
                .mapToDouble(d -> 1 + 2.0 * Math.ceilDiv(partition.ghostWidth, Math.max(1, partition.bounds.hi[d])))
                .reduce(1, (a, b) -> a * b);
        if (repetitions > MAX_REPETITIONS) {
            throw new IllegalArgumentException(
                    "the ghost cells of " + partition.distribution + " would repeat the array " + (long) repetitions
                            + " times, but the limit is " + MAX_REPETITIONS + "; make them narrower");
        }
    }
}
