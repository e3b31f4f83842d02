package io.jshmem;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The codec of a primitive array: its length, and its elements in little-endian order. */
record ArrayCodec<A>(Class<A> type, int width) implements BuiltinCodec<A> {
    private static final int CHUNK_BYTES = 16 << 10;

    static <A> Codec<A> of(Class<A> type, int width) {
        return new ArrayCodec<>(type, width);
    }

    @Override
    public void write(A array, DataOutput out, int depth) throws IOException {
        int length = Array.getLength(requireNonNull(array, () -> "null cannot be encoded as " + this));
        Codecs.writeLength(length, out);
        if (array instanceof byte[] bytes) {
            out.write(bytes);
            return;
        }
        byte[] raw = chunkFor(length);
        ByteBuffer chunk = ByteBuffer.wrap(raw).order(ByteOrder.LITTLE_ENDIAN);
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(length - done, CHUNK_BYTES / width);
            switch (array) {
                case char[] chars -> chunk.asCharBuffer().put(chars, done, count);
                case short[] shorts -> chunk.asShortBuffer().put(shorts, done, count);
                case int[] ints -> chunk.asIntBuffer().put(ints, done, count);
                case long[] longs -> chunk.asLongBuffer().put(longs, done, count);
                case float[] floats -> chunk.asFloatBuffer().put(floats, done, count);
                case double[] doubles -> chunk.asDoubleBuffer().put(doubles, done, count);
                default -> {
                    for (int i = 0; i < count; i++) {
                        chunk.put(i, (byte) (((boolean[]) array)[done + i] ? 1 : 0));
                    }
                }
            }
            out.write(raw, 0, count * width);
        }
    }

    @Override
    public A read(DataInput in, int depth) throws IOException {
        int length = Codecs.readLength(in, width);
        // The length has been checked only on the library's own stream. On any other, the array grows as the data
        // arrives, so that a corrupt length cannot exhaust the heap.
        int filled = in instanceof CodecMarshal.Input ? length : Math.min(length, CHUNK_BYTES);
        A array = newArray(filled);
        fill(array, 0, filled, in);
        while (filled < length) {
            int grown = (int) Math.min(length, 2L * filled);
            A longer = newArray(grown);
            System.arraycopy(array, 0, longer, 0, filled);
            fill(longer, filled, grown, in);
            array = longer;
            filled = grown;
        }
        return array;
    }

    private A newArray(int length) {
        return type.cast(Array.newInstance(type.componentType(), length));
    }

    private void fill(A array, int from, int to, DataInput in) throws IOException {
        if (array instanceof byte[] bytes) {
            in.readFully(bytes, from, to - from);
            return;
        }
        byte[] raw = chunkFor(to);
        ByteBuffer chunk = ByteBuffer.wrap(raw).order(ByteOrder.LITTLE_ENDIAN);
        for (int done = from, count; done < to; done += count) {
            count = Math.min(to - done, CHUNK_BYTES / width);
            in.readFully(raw, 0, count * width);
            switch (array) {
                case char[] chars -> chunk.asCharBuffer().get(chars, done, count);
                case short[] shorts -> chunk.asShortBuffer().get(shorts, done, count);
                case int[] ints -> chunk.asIntBuffer().get(ints, done, count);
                case long[] longs -> chunk.asLongBuffer().get(longs, done, count);
                case float[] floats -> chunk.asFloatBuffer().get(floats, done, count);
                case double[] doubles -> chunk.asDoubleBuffer().get(doubles, done, count);
                default -> {
                    for (int i = 0; i < count; i++) {
                        ((boolean[]) array)[done + i] = chunk.get(i) != 0;
                    }
                }
            }
        }
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }

    private byte[] chunkFor(int length) {
        return new byte[(int) Math.min(CHUNK_BYTES, (long) length * width)];
    }
}
