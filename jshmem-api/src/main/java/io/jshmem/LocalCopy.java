package io.jshmem;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Operators;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.agrona.concurrent.AtomicBuffer;

/**
 * The methods of a {@link SymmetricArray} that work on this PE's copy alone. The public ones are not final, because only then does
 * javac give the public subclass the bridges that a caller by reflection needs.
 *
 * @param <J> the Java array of the same elements
 */
abstract sealed class LocalCopy<J> extends HeapRange permits SymmetricArray {
    LocalCopy(ElementType type, Allocation block, long offset, long length) {
        super(type, block, offset, length);
    }

    abstract J newArray(int length);

    abstract int lengthOf(J array);

    /** Returns this PE's elements in a new Java array. */
    public J toArray() {
        J copy = newArray(javaLength());
        getLocal(0, copy, 0, javaLength());
        return copy;
    }

    /** Copies elements of this PE's copy into a Java array. */
    public void getLocal(long index, J local, int localOffset, int count) {
        Memory.read(heap, range(index, count), local, start(local, localOffset, count), bytes(count));
        // Keeps the JIT from hoisting the copy out of a spin loop.
        VarHandle.acquireFence();
        if (watch != null) {
            watch.onRead(heap, range(index, count), bytes(count));
        }
    }

    /** Copies elements from a Java array into this PE's copy. */
    public void setLocal(long index, J local, int localOffset, int count) {
        Memory.write(heap, range(index, count), local, start(local, localOffset, count), bytes(count));
        if (watch != null) {
            watch.onRead(local, start(local, localOffset, count), bytes(count));
        }
        VarHandle.releaseFence();
    }

    /**
     * Sets every element of this PE's copy to the identity of an operator, such as 1 for {@link ReduceOp#PROD}.
     *
     * @throws IllegalArgumentException if the operator is not defined for one element of this type
     */
    public void fillIdentity(ReduceOp op) {
        fillBits(Operators.identity(Operators.check(op, type, 1), type, 0));
    }

    /**
     * Combines a range of this PE's copy, in order, into the first element of this PE's copy of {@code result}. This is not
     * atomic. Start with {@link #fillIdentity}, and combine the PEs' results with a {@link Team}'s {@code reduce}.
     *
     * @throws IllegalArgumentException if the operator is not defined for one element of this type
     */
    public void reduceLocal(ReduceOp op, long index, long count, SymmetricArray<?, J> result) {
        AtomicOp atomic = Operators.atomic(op, type);
        int width = type.byteSize();
        long from = range(index, count);
        long to = start(result, 0, 1);
        if (watch != null) {
            watch.onRead(heap, from, bytes(count));
        }
        long bits = result.read(0, width);
        for (long i = 0; i < count; i++) {
            bits = atomic.combine(bits, Memory.load(heap, from + i * width, width), width);
        }
        Memory.store(heap, to, width, bits);
    }

    /**
     * Returns this PE's copy as a segment. To compute on it, prefer the array's {@code local()}. Accessing the segment throws
     * after finalize, but is not checked after the array is freed.
     */
    public MemorySegment localSegment() {
        return heap.asSlice(range(0, length), bytes(length));
    }

    /**
     * Returns this PE's copy as an Agrona buffer. The buffer has a mapping of its own, which lasts until it is garbage
     * collected, so that it cannot crash the JVM after finalize.
     *
     * @throws IllegalArgumentException if the array is 2 GiB or larger; take a slice
     * @throws ShmemException if the JVM lacks the {@code --add-opens} flag that Agrona needs; the launcher passes it
     */
    public AtomicBuffer asBuffer() {
        return AgronaBuffers.of(block.shmem.core, range(0, length), bytes(length));
    }

    final long start(J local, int localOffset, long count) {
        return bytes(Objects.checkFromIndexSize(localOffset, count, lengthOf(local)));
    }
}
