package io.jshmem;

import io.jshmem.spi.Marshal;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;

/** Runs a codec on byte arrays. Its streams take no lock, unlike those of the JDK. */
record CodecMarshal<T>(Codec<T> codec, String format) implements Marshal<T> {
    /** A stream whose {@code available} returns the exact number of bytes that remain. */
    static final class Input extends DataInputStream {
        private Input(Source source) {
            super(source);
        }
    }

    private static final class Source extends InputStream {
        private final byte[] bytes;
        private final int end;
        private int position;

        Source(byte[] bytes, int from, int length) {
            this.bytes = bytes;
            this.position = from;
            this.end = from + length;
        }

        @Override
        public int read() {
            return position < end ? bytes[position++] & 0xFF : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            int count = Math.min(length, end - position);
            System.arraycopy(bytes, position, into, offset, count);
            position += count;
            return count == 0 && length > 0 ? -1 : count;
        }

        @Override
        public int available() {
            return end - position;
        }
    }

    private static final class Sink extends OutputStream {
        private byte[] bytes = new byte[32];
        private int length;

        @Override
        public void write(int value) throws IOException {
            ensureCapacity(1);
            bytes[length++] = (byte) value;
        }

        @Override
        public void write(byte[] from, int offset, int count) throws IOException {
            ensureCapacity(count);
            System.arraycopy(from, offset, bytes, length, count);
            length += count;
        }

        private void ensureCapacity(int count) throws IOException {
            long needed = (long) length + count;
            if (needed > MAX_BYTES) {
                throw new IOException("its encoding is 2 GiB or larger; send it in parts");
            }
            if (needed > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) needed, MAX_BYTES));
            }
        }
    }

    CodecMarshal(Codec<T> codec) {
        this(codec, Codecs.format(codec));
    }

    @Override
    public byte[] encode(T value) {
        Sink sink = new Sink();
        try {
            codec.write(Objects.requireNonNull(value, "a value must not be null"), new DataOutputStream(sink));
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw new IllegalArgumentException("a value cannot be encoded as " + format + ": " + e, e);
        }
        return sink.length == sink.bytes.length ? sink.bytes : Arrays.copyOf(sink.bytes, sink.length);
    }

    @Override
    public T decode(byte[] bytes, int from, int length) {
        Source source = new Source(bytes, from, length);
        try {
            T value = codec.read(new Input(source));
            if (source.available() > 0) {
                throw new IOException(source.available() + " of them are left over");
            }
            return Objects.requireNonNull(value, "the codec returned null");
        } catch (IOException | RuntimeException | StackOverflowError e) {
            String cause = e instanceof EOFException
                    ? "the input ends too early"
                    : e instanceof IOException ? e.getMessage() : e.toString();
            throw new IllegalArgumentException(length + " bytes do not decode as " + format + ": " + cause, e);
        }
    }
}
