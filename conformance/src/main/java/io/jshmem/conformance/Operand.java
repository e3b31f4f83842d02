package io.jshmem.conformance;

import static io.jshmem.conformance.Overloads.call;
import static io.jshmem.conformance.Overloads.count;

import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricArray;
import io.jshmem.conformance.TransferChecker.Piece;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The caller's side of a transfer, in one of the forms that the API takes. Each form has its own overloads.
 *
 * @param argument what a call is given: a Java array, a symmetric array, or else {@code memory}
 */
record Operand(ArrayKind<?, ?> kind, String form, MemorySegment memory, Object argument) {
    /** Returns every form, with {@code length} elements each. Collective. */
    static <A extends SymmetricArray<A, J>, J> List<Operand> forms(
            CasePe pe, ArrayKind<A, J> kind, int length, Arena confined) {
        int bytes = length * kind.width();
        J array = kind.newArray().apply(length);
        A symmetric = pe.allocate(kind, length + 1L).slice(1, length);
        MemorySegment aligned = confined.allocate(bytes, 8);
        MemorySegment typed =
                kind.asSegment().apply(kind.newArray().apply(length + 1)).asSlice(kind.width());
        MemorySegment unalignedNative = Arena.ofAuto().allocate(bytes + 1L).asSlice(1);
        MemorySegment unalignedHeap = MemorySegment.ofArray(new byte[bytes + 3]).asSlice(3);
        return List.of(
                new Operand(kind, "array", kind.asSegment().apply(array), array),
                new Operand(kind, "symmetric array", symmetric.localSegment(), symmetric),
                new Operand(kind, "confined segment", aligned, aligned),
                new Operand(kind, "unaligned native segment", unalignedNative, unalignedNative),
                new Operand(kind, "heap segment", typed, typed),
                new Operand(kind, "unaligned heap segment", unalignedHeap, unalignedHeap));
    }

    /** Transfers a piece between {@code offset} of this operand and {@code index} of {@code remote}. */
    void transfer(String method, Object remote, long index, int offset, Piece piece, Signal signal, int pe) {
        boolean readOnly = argument instanceof MemorySegment && method.matches("put|putStrided");
        Object local = readOnly ? memory.asReadOnly() : argument;
        List<Object> arguments = new ArrayList<>(List.of(index));
        if (method.contains("Strided")) {
            arguments.addAll(
                    List.of((long) piece.stride(), local, count(local, offset), count(local, piece.localStride())));
            if (method.contains("Block")) {
                arguments.add(count(local, piece.block()));
            }
            arguments.add(count(local, piece.blocks()));
        } else if (local instanceof MemorySegment segment) {
            arguments.add(segment.asSlice((long) offset * kind.width(), (long) piece.block() * kind.width()));
        } else {
            arguments.addAll(List.of(local, count(local, offset), count(local, piece.block())));
        }
        arguments.addAll(method.contains("Signal") ? List.of(signal, SignalOp.ADD, 1L, pe) : List.of(pe));
        call(remote, method, arguments.toArray());
    }

    @Override
    public String toString() {
        return kind + " " + form;
    }
}
