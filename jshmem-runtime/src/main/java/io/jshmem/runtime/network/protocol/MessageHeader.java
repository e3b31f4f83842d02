package io.jshmem.runtime.network.protocol;

import io.jshmem.spi.StridedShape;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/**
 * A flyweight over the header of one message. Data, of any length, follows its header unpadded. Numbers are in the hosts'
 * byte order, as the heaps are.
 *
 * <pre>
 *              | code, op, width | word 0  | word 1  | word 2    | word 3 |
 *
 *  PUT                 op  width  offset    block                           dimensions, data ...; width 0 stores
 *  PUT_AND_PING        op  width  offset    block                           as PUT; answered by VALUE
 *  PUT_SIGNAL          op         offset    bytes     signal at   value     dimensions, data ...
 *  SCATTER             op  width  offset    count                           values, then 32-bit indices; op -1 stores
 *  GATHER                  width  offset    count                           32-bit indices; answered by DATA
 *  STORE                   width  offset    bits
 *  POST                op  width  offset    operand
 *  ATOMIC              op  width  offset    operand   expected              answered by VALUE
 *  LOAD                    width  offset                                    answered by VALUE
 *  GET                            offset    block                           dimensions; answered by DATA
 *  PING                late                                                 answered by VALUE
 *  VALUE                          request   bits
 *  DATA                           request   bytes                           data ...
 *  WARNING             kind       other PE
 * </pre>
 *
 * The fourth byte is the number of dimensions that repeat a block: up to 7 pairs of a count and a stride, innermost first.
 * A put with a width accumulates elements of that size.
 *
 * <p>Requests are numbered from 0 and answered in order. An answer also acknowledges everything sent before its request.
 */
final class MessageHeader {
    /** What a message is. The ordinal goes on the wire. */
    enum Code {
        PUT(2, false),
        PUT_AND_PING(2, true),

        PUT_SIGNAL(4, false),
        SCATTER(2, false),
        GATHER(2, true),
        STORE(2, false),
        POST(2, false),
        ATOMIC(3, true),
        LOAD(1, true),
        GET(2, true),
        PING(0, true),
        VALUE(2, false),
        DATA(2, false),
        WARNING(1, false);

        /** The bytes before the dimensions and the data. */
        final int header;

        final boolean isRequest;

        Code(int words, boolean isRequest) {
            this.header = (1 + words) * Long.BYTES;
            this.isRequest = isRequest;
        }
    }

    /** The longest header, apart from its dimensions. */
    static final int MAX_HEADER = 40;

    static final int MAX_DIMENSIONS = StridedShape.MAX_RANK - 1;
    static final int DIMENSION_BYTES = 2 * Long.BYTES;

    /** The op of a ping whose sender has waited too long. */
    static final int LATE = 1;

    private static final Code[] CODES = Code.values();

    private final ByteBuffer buffer;
    private int start;
    private Code code = Code.PING;
    private int dimensions;

    /** Creates a flyweight for the messages in one buffer. */
    MessageHeader(ByteBuffer buffer) {
        this.buffer = buffer;
    }

    /** Returns a message's op and width, as {@link #write} takes them. */
    static int detail(int op, int width) {
        return (op & 0xFF) | width << Byte.SIZE;
    }

    /** Adds a number of dimensions to a {@link #detail}. */
    static int withDimensions(int detail, int dimensions) {
        return detail | dimensions << 16;
    }

    /** Writes the remote dimensions of a shape after a header, and returns where they end. */
    static int writeDimensions(MemorySegment buffer, int start, StridedShape shape) {
        int at = start;
        for (int dimension = 1; dimension < shape.rank(); dimension++, at += DIMENSION_BYTES) {
            buffer.set(ValueLayout.JAVA_LONG_UNALIGNED, at, shape.count(dimension));
            buffer.set(ValueLayout.JAVA_LONG_UNALIGNED, at + Long.BYTES, shape.stride(dimension));
        }
        return at;
    }

    /** Writes a header. The buffer has room for the longest, and what lies beyond this one's length means nothing. */
    static void write(ByteBuffer buffer, int start, Code code, int detail, long a, long b, long c, long d) {
        buffer.putLong(start, code.ordinal() | (long) detail << Byte.SIZE)
                .putLong(start + 8, a)
                .putLong(start + 16, b)
                .putLong(start + 24, c)
                .putLong(start + 32, d);
    }

    /**
     * Points this at a received header, and tells whether all of it is there.
     *
     * @throws MalformedMessageException if the code is unknown, or cannot have that many dimensions
     */
    boolean read(int start, int available) {
        if (available < Long.BYTES) {
            return false;
        }
        int ordinal = (byte) buffer.getLong(start);
        require(ordinal >= 0 && ordinal < CODES.length, "code", ordinal);
        this.start = start;
        this.code = CODES[ordinal];
        this.dimensions = (int) (buffer.getLong(start) >> 24) & 0xFF;
        boolean strided = code == Code.PUT || code == Code.PUT_AND_PING || code == Code.PUT_SIGNAL || code == Code.GET;
        require(dimensions <= (strided ? MAX_DIMENSIONS : 0), "number of dimensions", dimensions);
        return available >= length();
    }

    /** Returns the bytes before the data. */
    int length() {
        return code.header + dimensions * DIMENSION_BYTES;
    }

    int dimensions() {
        return dimensions;
    }

    long count(int dimension) {
        return buffer.getLong(start + code.header + dimension * DIMENSION_BYTES);
    }

    long stride(int dimension) {
        return buffer.getLong(start + code.header + dimension * DIMENSION_BYTES + Long.BYTES);
    }

    /** Rejects a message because of one field. It is not a method of the exception class, because C2 would not inline that. */
    static void require(boolean valid, String field, long value) {
        if (!valid) {
            throw new MalformedMessageException(field, value);
        }
    }

    Code code() {
        return code;
    }

    int op() {
        return (byte) (buffer.getLong(start) >> 8);
    }

    int width() {
        return (byte) (buffer.getLong(start) >> 16);
    }

    long word(int index) {
        return buffer.getLong(start + (1 + index) * Long.BYTES);
    }
}
