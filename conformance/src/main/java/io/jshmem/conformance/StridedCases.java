package io.jshmem.conformance;

import io.jshmem.SymmetricLongArray;
import io.jshmem.conformance.TransferChecker.Piece;
import java.util.List;

/** Strided and block-strided puts and gets. */
final class StridedCases extends CaseGroup {
    private static final List<Piece> ELEMENTS = List.of(
            new Piece(2, 3, 1, 0),
            new Piece(5, 7, 1, 1),
            new Piece(1, 1, 1, 9),
            new Piece(1, 3, 1, 17),
            new Piece(4, 1, 1, 17),
            new Piece(3, 2, 1, 400));
    private static final List<Piece> BLOCKS = List.of(
            new Piece(4, 4, 0, 3),
            new Piece(4, 5, 3, 0),
            new Piece(3, 3, 3, 5),
            new Piece(2, 5, 2, 6),
            new Piece(7, 4, 4, 9),
            new Piece(9, 11, 8, 5),
            new Piece(40, 37, 33, 12));

    StridedCases() {
        add("strided.put", pe -> forEachKind(pe, "putStrided", ELEMENTS), "shmem_iput");
        add("strided.get", pe -> forEachKind(pe, "getStrided", ELEMENTS), "shmem_iget");
        add("strided.putBlocks", pe -> forEachKind(pe, "putBlockStrided", BLOCKS), "shmem_ibput");
        add("strided.getBlocks", pe -> forEachKind(pe, "getBlockStrided", BLOCKS), "shmem_ibget");
        add("strided.large", StridedCases::large);
        add("strided.oneBlockWithAnyStride", StridedCases::oneBlock);
    }

    private static void forEachKind(CasePe pe, String method, List<Piece> pieces) {
        ArrayKind.ALL.forEach(kind -> TransferChecker.check(pe, kind, method, pieces));
    }

    /** More elements than one datagram holds, blocks that it holds no whole number of, and blocks larger than it. */
    private static void large(CasePe pe) {
        List<Piece> pieces =
                List.of(new Piece(2, 1, 1, 18_001), new Piece(777, 778, 775, 25), new Piece(17_003, 17_002, 17_001, 2));
        TransferChecker.check(pe, ArrayKind.INT, "putBlockStrided", pieces);
        TransferChecker.check(pe, ArrayKind.INT, "getBlockStrided", pieces);
    }

    private static void oneBlock(CasePe pe) {
        SymmetricLongArray array = pe.longs(4);
        array.putBlockStrided(1, Long.MAX_VALUE, new long[] {5, 6}, 0, Integer.MAX_VALUE, 2, 1, pe.next);
        pe.barrier();
        long[] back = new long[2];
        array.getStrided(2, 1L << 61, back, 1, Integer.MAX_VALUE, 1, pe.next);
        Expect.equal(new long[] {0, 5, 6, 0}, array.toArray(), "the put");
        Expect.equal(new long[] {0, 6}, back, "the get");
    }
}
