package io.jshmem.conformance;

import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricArray;
import io.jshmem.conformance.TransferChecker.Piece;
import io.jshmem.conformance.TransferChecker.Routine;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The caller's side of a transfer, in one of the forms that the API takes. Each form has its own overloads. */
record Operand<A extends SymmetricArray<A, J>, J>(
        ArrayKind<A, J> kind,
        String form,
        MemorySegment memory,
        @Nullable J array,
        @Nullable A symmetric) {

    /** Returns every form, with {@code length} elements each. Collective. */
    static <A extends SymmetricArray<A, J>, J> List<Operand<A, J>> forms(
            CasePe pe, ArrayKind<A, J> kind, int length, Arena confined) {
        int bytes = length * kind.width();
        J array = kind.newArray().apply(length);
        A symmetric = pe.allocate(kind, length + 1L).slice(1, length);
        MemorySegment typed = kind.asSegment().apply(kind.newArray().apply(length + 1));
        MemorySegment unalignedNative = Arena.ofAuto().allocate(bytes + 1L).asSlice(1);
        MemorySegment unalignedHeap = MemorySegment.ofArray(new byte[bytes + 3]).asSlice(3);
        return List.of(
                new Operand<>(kind, "array", kind.asSegment().apply(array), array, null),
                new Operand<>(kind, "symmetric array", symmetric.localSegment(), null, symmetric),
                new Operand<>(kind, "confined segment", confined.allocate(bytes, 8), null, null),
                new Operand<>(kind, "unaligned native segment", unalignedNative, null, null),
                new Operand<>(kind, "heap segment", typed.asSlice(kind.width()), null, null),
                new Operand<>(kind, "unaligned heap segment", unalignedHeap, null, null));
    }

    /** Transfers a piece between {@code offset} of this operand and {@code index} of {@code remote}. */
    void transfer(Routine routine, A remote, long index, int offset, Piece piece, Signal signal, int pe) {
        int stride = piece.stride();
        int step = piece.localStride();
        int block = piece.block();
        int blocks = piece.blocks();
        if (array != null) {
            switch (routine) {
                case PUT -> remote.put(index, array, offset, block, pe);
                case PUT_NBI -> remote.putNbi(index, array, offset, block, pe);
                case GET -> remote.get(index, array, offset, block, pe);
                case GET_NBI -> remote.getNbi(index, array, offset, block, pe);
                case PUT_SIGNAL -> remote.putSignal(index, array, offset, block, signal, SignalOp.ADD, 1, pe);
                case PUT_SIGNAL_NBI -> remote.putSignalNbi(index, array, offset, block, signal, SignalOp.ADD, 1, pe);
                case PUT_STRIDED -> remote.putStrided(index, stride, array, offset, step, blocks, pe);
                case GET_STRIDED -> remote.getStrided(index, stride, array, offset, step, blocks, pe);
                case PUT_BLOCKS -> remote.putBlockStrided(index, stride, array, offset, step, block, blocks, pe);
                case GET_BLOCKS -> remote.getBlockStrided(index, stride, array, offset, step, block, blocks, pe);
            }
        } else if (symmetric != null) {
            switch (routine) {
                case PUT -> remote.put(index, symmetric, offset, block, pe);
                case PUT_NBI -> remote.putNbi(index, symmetric, offset, block, pe);
                case GET -> remote.get(index, symmetric, offset, block, pe);
                case GET_NBI -> remote.getNbi(index, symmetric, offset, block, pe);
                case PUT_SIGNAL -> remote.putSignal(index, symmetric, offset, block, signal, SignalOp.ADD, 1, pe);
                case PUT_SIGNAL_NBI ->
                    remote.putSignalNbi(index, symmetric, offset, block, signal, SignalOp.ADD, 1, pe);
                case PUT_STRIDED -> remote.putStrided(index, stride, symmetric, offset, step, blocks, pe);
                case GET_STRIDED -> remote.getStrided(index, stride, symmetric, offset, step, blocks, pe);
                case PUT_BLOCKS -> remote.putBlockStrided(index, stride, symmetric, offset, step, block, blocks, pe);
                case GET_BLOCKS -> remote.getBlockStrided(index, stride, symmetric, offset, step, block, blocks, pe);
            }
        } else {
            switch (routine) {
                case PUT -> remote.put(index, part(offset, block).asReadOnly(), pe);
                case PUT_NBI -> remote.putNbi(index, part(offset, block), pe);
                case GET -> remote.get(index, part(offset, block), pe);
                case GET_NBI -> remote.getNbi(index, part(offset, block), pe);
                case PUT_SIGNAL -> remote.putSignal(index, part(offset, block), signal, SignalOp.ADD, 1, pe);
                case PUT_SIGNAL_NBI -> remote.putSignalNbi(index, part(offset, block), signal, SignalOp.ADD, 1, pe);
                case PUT_STRIDED -> remote.putStrided(index, stride, memory.asReadOnly(), offset, step, blocks, pe);
                case GET_STRIDED -> remote.getStrided(index, stride, memory, offset, step, blocks, pe);
                case PUT_BLOCKS -> remote.putBlockStrided(index, stride, memory, offset, step, block, blocks, pe);
                case GET_BLOCKS -> remote.getBlockStrided(index, stride, memory, offset, step, block, blocks, pe);
            }
        }
    }

    private MemorySegment part(int offset, int count) {
        return memory.asSlice((long) offset * kind.width(), (long) count * kind.width());
    }

    @Override
    public String toString() {
        return kind + " " + form;
    }
}
