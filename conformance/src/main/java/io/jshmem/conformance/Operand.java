package io.jshmem.conformance;

import io.jshmem.Signal;
import io.jshmem.SignalOp;
import io.jshmem.SymmetricArray;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The caller's side of a transfer, in one of the forms that the API takes. Each method calls that form's overload. */
final class Operand<A extends SymmetricArray<A, J>, J> {
    private final String name;
    private final int width;
    private final MemorySegment memory;
    private final @Nullable J array;
    private final @Nullable A symmetric;

    private Operand(ArrayKind<A, J> kind, String form, MemorySegment memory, @Nullable J array, @Nullable A symmetric) {
        this.name = kind + " " + form;
        this.width = kind.width();
        this.memory = memory;
        this.array = array;
        this.symmetric = symmetric;
    }

    /** Returns every form, with {@code length} elements each. Collective. */
    static <A extends SymmetricArray<A, J>, J> List<Operand<A, J>> forms(
            CasePe pe, ArrayKind<A, J> kind, int length, Arena confined) {
        int bytes = length * kind.width();
        J array = kind.newArray().apply(length);
        A symmetric = pe.allocate(kind, length + 1L).slice(1, length);
        MemorySegment typed = kind.asSegment().apply(kind.newArray().apply(length + 1));
        return List.of(
                new Operand<>(kind, "array", kind.asSegment().apply(array), array, null),
                new Operand<>(kind, "symmetric array", symmetric.localSegment(), null, symmetric),
                new Operand<>(kind, "confined segment", confined.allocate(bytes, 8), null, null),
                new Operand<>(
                        kind,
                        "unaligned native segment",
                        Arena.ofAuto().allocate(bytes + 1L).asSlice(1),
                        null,
                        null),
                new Operand<>(kind, "heap segment", typed.asSlice(kind.width()), null, null),
                new Operand<>(
                        kind,
                        "unaligned heap segment",
                        MemorySegment.ofArray(new byte[bytes + 3]).asSlice(3),
                        null,
                        null));
    }

    MemorySegment memory() {
        return memory;
    }

    void put(A remote, long index, int offset, int count, int pe) {
        if (array != null) {
            remote.put(index, array, offset, count, pe);
        } else if (symmetric != null) {
            remote.put(index, symmetric, offset, count, pe);
        } else {
            remote.put(index, part(offset, count).asReadOnly(), pe);
        }
    }

    void putNbi(A remote, long index, int offset, int count, int pe) {
        if (array != null) {
            remote.putNbi(index, array, offset, count, pe);
        } else if (symmetric != null) {
            remote.putNbi(index, symmetric, offset, count, pe);
        } else {
            remote.putNbi(index, part(offset, count), pe);
        }
    }

    void get(A remote, long index, int offset, int count, int pe) {
        if (array != null) {
            remote.get(index, array, offset, count, pe);
        } else if (symmetric != null) {
            remote.get(index, symmetric, offset, count, pe);
        } else {
            remote.get(index, part(offset, count), pe);
        }
    }

    void getNbi(A remote, long index, int offset, int count, int pe) {
        if (array != null) {
            remote.getNbi(index, array, offset, count, pe);
        } else if (symmetric != null) {
            remote.getNbi(index, symmetric, offset, count, pe);
        } else {
            remote.getNbi(index, part(offset, count), pe);
        }
    }

    void putSignal(A remote, long index, int offset, int count, Signal signal, SignalOp op, long value, int pe) {
        if (array != null) {
            remote.putSignal(index, array, offset, count, signal, op, value, pe);
        } else if (symmetric != null) {
            remote.putSignal(index, symmetric, offset, count, signal, op, value, pe);
        } else {
            remote.putSignal(index, part(offset, count), signal, op, value, pe);
        }
    }

    void putSignalNbi(A remote, long index, int offset, int count, Signal signal, SignalOp op, long value, int pe) {
        if (array != null) {
            remote.putSignalNbi(index, array, offset, count, signal, op, value, pe);
        } else if (symmetric != null) {
            remote.putSignalNbi(index, symmetric, offset, count, signal, op, value, pe);
        } else {
            remote.putSignalNbi(index, part(offset, count), signal, op, value, pe);
        }
    }

    void putStrided(A remote, long index, long stride, int offset, int localStride, int count, int pe) {
        if (array != null) {
            remote.putStrided(index, stride, array, offset, localStride, count, pe);
        } else if (symmetric != null) {
            remote.putStrided(index, stride, symmetric, offset, localStride, count, pe);
        } else {
            remote.putStrided(index, stride, memory.asReadOnly(), offset, localStride, count, pe);
        }
    }

    void getStrided(A remote, long index, long stride, int offset, int localStride, int count, int pe) {
        if (array != null) {
            remote.getStrided(index, stride, array, offset, localStride, count, pe);
        } else if (symmetric != null) {
            remote.getStrided(index, stride, symmetric, offset, localStride, count, pe);
        } else {
            remote.getStrided(index, stride, memory, offset, localStride, count, pe);
        }
    }

    void putBlocks(A remote, long index, long stride, int offset, int localStride, int block, int blocks, int pe) {
        if (array != null) {
            remote.putBlockStrided(index, stride, array, offset, localStride, block, blocks, pe);
        } else if (symmetric != null) {
            remote.putBlockStrided(index, stride, symmetric, offset, localStride, block, blocks, pe);
        } else {
            remote.putBlockStrided(index, stride, memory, offset, localStride, block, blocks, pe);
        }
    }

    void getBlocks(A remote, long index, long stride, int offset, int localStride, int block, int blocks, int pe) {
        if (array != null) {
            remote.getBlockStrided(index, stride, array, offset, localStride, block, blocks, pe);
        } else if (symmetric != null) {
            remote.getBlockStrided(index, stride, symmetric, offset, localStride, block, blocks, pe);
        } else {
            remote.getBlockStrided(index, stride, memory, offset, localStride, block, blocks, pe);
        }
    }

    private MemorySegment part(int offset, int count) {
        return memory.asSlice((long) offset * width, (long) count * width);
    }

    @Override
    public String toString() {
        return name;
    }
}
