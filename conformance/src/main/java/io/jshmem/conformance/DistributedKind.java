package io.jshmem.conformance;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.array.DistributedArray;
import io.jshmem.array.DistributedDoubleArray;
import io.jshmem.array.DistributedFloatArray;
import io.jshmem.array.DistributedIntArray;
import io.jshmem.array.DistributedLongArray;
import io.jshmem.array.Distribution;
import io.jshmem.array.LocalBlock;
import io.jshmem.array.LocalDoubleBlock;
import io.jshmem.array.LocalFloatBlock;
import io.jshmem.array.LocalIntBlock;
import io.jshmem.array.LocalLongBlock;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;

/** A distributed array of one of the four element types, whose cells the cases handle as small whole numbers. */
record DistributedKind<D extends DistributedArray<D, J>, J>(
        ArrayKind<?, J> elements,
        BiFunction<Shmem, Distribution, D> creator,
        ObjLongConsumer<D> filler,
        BiFunction<D, ReduceOp, Number> reducer) {
    static final List<DistributedKind<?, ?>> ALL = List.of(
            new DistributedKind<DistributedDoubleArray, double[]>(
                    ArrayKind.DOUBLE,
                    DistributedDoubleArray::create,
                    (array, value) -> array.fill((double) value),
                    DistributedDoubleArray::reduce),
            new DistributedKind<DistributedIntArray, int[]>(
                    ArrayKind.INT,
                    DistributedIntArray::create,
                    (array, value) -> array.fill((int) value),
                    DistributedIntArray::reduce),
            new DistributedKind<DistributedFloatArray, float[]>(
                    ArrayKind.FLOAT,
                    DistributedFloatArray::create,
                    (array, value) -> array.fill((float) value),
                    DistributedFloatArray::reduce),
            new DistributedKind<DistributedLongArray, long[]>(
                    ArrayKind.LONG,
                    DistributedLongArray::create,
                    DistributedLongArray::fill,
                    DistributedLongArray::reduce));

    J javaArray(long[] values) {
        return elements.arrayOf(
                elements.isFloating()
                        ? Arrays.stream(values)
                                .map(value -> elements.bitsOf((double) value))
                                .toArray()
                        : values);
    }

    long[] values(J array) {
        return values(elements.asSegment().apply(array));
    }

    long[] values(MemorySegment memory) {
        long[] bits = elements.read(memory);
        return elements.isFloating()
                ? Arrays.stream(bits).map(each -> (long) elements.valueOf(each)).toArray()
                : bits;
    }

    /** Reads a cell with the form of {@code get} that is made for its number of indices. */
    static long get(LocalBlock block, long[] at) {
        int n = at.length;
        return switch (block) {
            case LocalDoubleBlock b ->
                (long)
                        (n == 1
                                ? b.get(at[0])
                                : n == 2 ? b.get(at[0], at[1]) : n == 3 ? b.get(at[0], at[1], at[2]) : b.get(at));
            case LocalFloatBlock b ->
                (long)
                        (n == 1
                                ? b.get(at[0])
                                : n == 2 ? b.get(at[0], at[1]) : n == 3 ? b.get(at[0], at[1], at[2]) : b.get(at));
            case LocalLongBlock b ->
                n == 1 ? b.get(at[0]) : n == 2 ? b.get(at[0], at[1]) : n == 3 ? b.get(at[0], at[1], at[2]) : b.get(at);
            case LocalIntBlock b ->
                n == 1 ? b.get(at[0]) : n == 2 ? b.get(at[0], at[1]) : n == 3 ? b.get(at[0], at[1], at[2]) : b.get(at);
        };
    }

    /** Writes a cell with the form of {@code set} that is made for its number of indices. */
    void setByOverload(LocalBlock block, long[] at, long value) {
        Stream<Object> indices = at.length <= 3 ? Arrays.stream(at).mapToObj(index -> index) : Stream.of((Object) at);
        Overloads.call(
                block,
                "set",
                Stream.concat(indices, Stream.of(Array.get(javaArray(new long[] {value}), 0)))
                        .toArray());
    }

    static void set(LocalBlock block, long[] at, long value) {
        switch (block) {
            case LocalDoubleBlock b -> b.set(at, (double) value);
            case LocalFloatBlock b -> b.set(at, (float) value);
            case LocalLongBlock b -> b.set(at, value);
            case LocalIntBlock b -> b.set(at, (int) value);
        }
    }
}
