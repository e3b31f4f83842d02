package io.jshmem.conformance;

import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.conformance.TransferChecker.Piece;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Contiguous puts and gets. */
final class TransferCases extends CaseGroup {

    TransferCases() {
        addForEachType("rma.scalar", TransferCases::scalars, "shmem_p", "shmem_g");
        addForEachType("rma.local", TransferCases::localCopies);
        add("rma.put", pe -> contiguous(pe, "put"), "shmem_put");
        add("rma.putNbi", pe -> contiguous(pe, "putNbi"), "shmem_put_nbi");
        add("rma.get", pe -> contiguous(pe, "get"), "shmem_get");
        add("rma.getNbi", pe -> contiguous(pe, "getNbi"), "shmem_get_nbi");
        add("rma.everySmallSize", TransferCases::everySmallSize);
        add("rma.large", TransferCases::large);
        add("rma.manyInFlight", TransferCases::manyInFlight);
    }

    static void contiguous(CasePe pe, String method) {
        for (ArrayKind<?, ?> kind : ArrayKind.ALL) {
            // The last is longer than any datagram; two types are enough for that.
            int longest = kind.equals(ArrayKind.BYTE) || kind.equals(ArrayKind.DOUBLE) ? 70_001 : 1500;
            List<Piece> pieces = IntStream.of(0, 1, 2, 3, 8, 33, longest / kind.width())
                    .mapToObj(Piece::contiguous)
                    .toList();
            TransferChecker.check(pe, kind, method, pieces);
        }
    }

    /** Every PE writes one element on every PE, itself included, and reads one of each. */
    private static <A extends SymmetricArray<A, J>, J> void scalars(CasePe pe, ArrayKind<A, J> kind) {
        A array = pe.allocate(kind, 2L * pe.n + 1);
        Bytes.fill(array, pe.me);
        long[] model = kind.read(array.localSegment());
        pe.barrier();
        for (int other = 0; other < pe.n; other++) {
            kind.put(array, 2L * pe.me + 1, element(kind, pe.me, other), other);
            model[2 * other + 1] = element(kind, other, pe.me);
        }
        pe.barrier();
        Expect.equal(model, kind.read(array.localSegment()), kind + " put");
        for (int other = 0; other < pe.n; other++) {
            Expect.equal(element(kind, pe.next, other), kind.get(array, 2L * pe.next + 1, other), kind + " get");
        }
    }

    private static long element(ArrayKind<?, ?> kind, int from, int to) {
        return kind.narrow(Bytes.random(from, to).nextLong());
    }

    private static <A extends SymmetricArray<A, J>, J> void localCopies(CasePe pe, ArrayKind<A, J> kind) {
        A array = pe.allocate(kind, 8);
        Expect.equal(8, array.length(), "length");
        Expect.equal(8L * kind.width(), array.byteSize(), "byteSize");
        array.slice(1, 6).slice(1, 4).setLocal(1, kind.arrayOf(9, -1, 2, 9), 1, 2);
        Expect.equal(new long[] {0, 0, 0, -1, 2, 0, 0, 0}, kind.elements(array.toArray()), "toArray");
        J copy = kind.arrayOf(7, 7, 7, 7);
        array.getLocal(3, copy, 1, 2);
        Expect.equal(new long[] {7, -1, 2, 7}, kind.elements(copy), "getLocal");
        Expect.equal(Bytes.of(array.slice(3, 2)), array.slice(3, 2).asBytes().toArray(), "asBytes");
    }

    /** Short copies have a path for each size, and a message may end anywhere in a datagram. */
    private static void everySmallSize(CasePe pe) {
        List<Piece> pieces = IntStream.concat(IntStream.rangeClosed(0, 136), IntStream.of(255, 256, 257))
                .mapToObj(Piece::contiguous)
                .toList();
        TransferChecker.check(pe, ArrayKind.BYTE, "put", pieces);
        TransferChecker.check(pe, ArrayKind.BYTE, "getNbi", pieces);
    }

    private static void large(CasePe pe) {
        int length = (3 << 20) + 5;
        SymmetricByteArray array = pe.allocate(ArrayKind.BYTE, length + 2L);
        byte[] sent = Bytes.pattern(length, pe.me);
        array.put(1, sent, 0, length, pe.next);
        pe.barrier();
        Expect.holds(Bytes.pattern(length, pe.previous), array.slice(1, length), "a large put");
        Expect.equal(0, array.getLocal(0) | array.getLocal(length + 1L), "the neighbours");
        byte[] back = new byte[length];
        array.get(1, back, 0, length, pe.next);
        Expect.equal(sent, back, "a large get");
    }

    /** More nonblocking gets and atomics before one quiet than any table of pending ones is likely to hold. */
    private static void manyInFlight(CasePe pe) {
        int count = 20_000;
        SymmetricLongArray data = pe.longs(count);
        SymmetricLongArray counter = pe.longs(1);
        long[] got = new long[count];
        long[] tickets = new long[count];
        data.setLocal(0, Bytes.random(pe.me).longs(count).toArray(), 0, count);
        pe.barrier();
        for (int i = 0; i < count; i++) {
            data.getNbi(i, got, i, 1, pe.next);
            counter.atomicFetchIncNbi(0, tickets, i, pe.next);
        }
        pe.shmem.quiet();
        Expect.equal(Bytes.random(pe.next).longs(count).toArray(), got, "the gets");
        Arrays.sort(tickets);
        Expect.equal(LongStream.range(0, count).toArray(), tickets, "the fetched values");
    }
}
