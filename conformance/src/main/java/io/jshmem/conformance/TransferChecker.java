package io.jshmem.conformance;

import io.jshmem.Cmp;
import io.jshmem.Signal;
import io.jshmem.SymmetricArray;
import java.lang.foreign.Arena;
import java.util.List;

/**
 * Makes a list of transfers to the next PE from every form of operand, and compares all of both sides, gaps included,
 * with a model.
 */
final class TransferChecker {

    /** The shape of one transfer, in elements. */
    record Piece(int stride, int localStride, int block, int blocks) {
        static Piece contiguous(int count) {
            return new Piece(count + 1, count + 1, count, 1);
        }

        /** Returns the elements to set aside on each side, with a gap that shifts the next piece's alignment. */
        int room() {
            return Math.max(stride, localStride) * blocks + 2;
        }
    }

    private static final int REMOTE = 1;
    private static final int LOCAL = 2;

    private TransferChecker() {}

    /** Moves each piece with the method of this name, such as {@code putNbi}. */
    static <A extends SymmetricArray<A, J>, J> void check(
            CasePe pe, ArrayKind<A, J> kind, String method, List<Piece> pieces) {
        int length = 3 + pieces.stream().mapToInt(Piece::room).sum();
        A remote = pe.allocate(kind, length + 5L).slice(5, length);
        Signal signal = pe.signal();
        try (Arena confined = Arena.ofConfined()) {
            for (Operand local : Operand.forms(pe, kind, length, confined)) {
                byte[] remoteModel = Bytes.fill(remote, REMOTE, pe.me);
                byte[] localModel = Bytes.fill(local.memory(), LOCAL, pe.me);
                byte[] peer = method.contains("get")
                        ? Bytes.pattern(remoteModel.length, REMOTE, pe.next)
                        : Bytes.pattern(remoteModel.length, LOCAL, pe.previous);
                long signalled = signal.fetch();
                pe.barrier();
                int at = 1;
                for (Piece piece : pieces) {
                    local.transfer(method, remote, at, at + 1, piece, signal, pe.next);
                    for (long b = 0; b < piece.blocks(); b++) {
                        long index = at + b * piece.stride();
                        long offset = at + 1 + b * piece.localStride();
                        if (method.contains("get")) {
                            kind.copy(peer, index, localModel, offset, piece.block());
                        } else {
                            kind.copy(peer, offset, remoteModel, index, piece.block());
                        }
                    }
                    at += piece.room();
                }
                if (method.contains("Nbi")) {
                    pe.shmem.quiet();
                }
                Expect.equal(localModel, Bytes.of(local.memory()), "the caller's side, a " + local);
                // From here on the operand is the caller's again: what was put must not follow it.
                local.memory().fill((byte) 0x55);
                if (method.contains("Signal")) {
                    signal.waitUntil(Cmp.EQ, signalled + pieces.size());
                    Expect.holds(remoteModel, remote, "the target when it sees the signal, from a " + local);
                }
                pe.barrier();
                Expect.holds(remoteModel, remote, "the remote side, with a " + local);
            }
        }
    }
}
