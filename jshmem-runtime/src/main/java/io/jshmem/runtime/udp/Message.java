package io.jshmem.runtime.udp;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A flyweight over one message in an Aeron buffer. A message always fits one datagram and describes itself, so nothing
 * is reassembled. Numbers are in the hosts' byte order, as the heaps are.
 *
 * <pre>
 *  0         1      2    3       4           8          16         24          32
 * | version | code | op | width | target PE | word 0   | word 1   | word 2    | word 3 |
 *
 *  HELLO                                      sender     proof ...
 *  PUT                                        offset     data ...
 *  PUT_STRIDED                                offset     stride     block       data ...
 *  PUT_SIGNAL       op                        offset     signal at  value       data ...
 *  STORE                 width                offset     bits
 *  POST             op   width                offset     operand
 *  ATOMIC           op   width                offset     operand    expected                answered by VALUE
 *  LOAD                  width                offset                                        answered by VALUE
 *  GET                                        offset     stride     block       blocks      answered by DATA
 *  PING                                                                                     answered by VALUE
 *  VALUE                                      request    bits
 *  DATA                                       request    data ...
 * </pre>
 *
 * Requests are numbered from 0 and answered in order. An answer also acknowledges everything sent before its request.
 */
final class Message {
    /** What a message is. The ordinal goes on the wire. */
    enum Code {
        HELLO(1, true),
        PUT(1, true),
        PUT_STRIDED(3, true),
        PUT_SIGNAL(3, true),
        STORE(2, false),
        POST(2, false),
        ATOMIC(3, false),
        LOAD(1, false),
        GET(4, false),
        PING(0, false),
        VALUE(2, false),
        DATA(1, true);

        /** The bytes before the data. */
        final int header;

        final boolean hasData;

        Code(int words, boolean hasData) {
            this.header = WORDS + words * Long.BYTES;
            this.hasData = hasData;
        }

        boolean isRequest() {
            return this == ATOMIC || this == LOAD || this == GET || this == PING;
        }
    }

    static final byte VERSION = 1;

    /** The longest header that data follows. */
    static final int DATA_HEADER = 32;

    private static final int WORDS = 8;
    private static final Code[] CODES = Code.values();

    /** A stream rotates through three term buffers. Their segments are kept, so that copying allocates nothing. */
    private final @Nullable ByteBuffer[] terms = new ByteBuffer[3];

    private final MemorySegment[] segments = {MemorySegment.NULL, MemorySegment.NULL, MemorySegment.NULL};
    private int term;
    private MutableDirectBuffer buffer = new UnsafeBuffer();
    private int start;
    private int length;
    private Code code = Code.PING;

    /** Starts a message in claimed space. */
    void write(MutableDirectBuffer claimed, int start, Code code, int target) {
        this.buffer = claimed;
        this.start = start;
        this.code = code;
        claimed.putByte(start, VERSION);
        claimed.putByte(start + 1, (byte) code.ordinal());
        claimed.putInt(start + 4, target);
    }

    /**
     * Points this at a received message.
     *
     * @throws MalformedMessageException unless it has this version, a known code, that code's length and this target
     */
    void read(DirectBuffer received, int start, int length, int target) {
        require(length >= WORDS, "length", length);
        require(received.getByte(start) == VERSION, "protocol version", received.getByte(start));
        int ordinal = received.getByte(start + 1);
        require(ordinal >= 0 && ordinal < CODES.length, "code", ordinal);
        require(received.getInt(start + 4) == target, "target PE", received.getInt(start + 4));
        this.buffer = (MutableDirectBuffer) received;
        this.start = start;
        this.length = length;
        this.code = CODES[ordinal];
        require(code.hasData ? length >= code.header : length == code.header, "length", length);
    }

    /** Rejects a message for one of its fields. It is not on the exception, whose methods C2 would not inline. */
    static void require(boolean valid, String field, long value) {
        if (!valid) {
            throw new MalformedMessageException(field, value);
        }
    }

    Code code() {
        return code;
    }

    int op() {
        return buffer.getByte(start + 2);
    }

    int width() {
        return buffer.getByte(start + 3);
    }

    Message operation(int op, int width) {
        buffer.putByte(start + 2, (byte) op);
        buffer.putByte(start + 3, (byte) width);
        return this;
    }

    long word(int index) {
        return buffer.getLong(start + WORDS + index * Long.BYTES);
    }

    Message word(int index, long value) {
        buffer.putLong(start + WORDS + index * Long.BYTES, value);
        return this;
    }

    /** Returns the size of a received message's data. */
    int dataBytes() {
        return length - code.header;
    }

    /** Returns a segment that holds the data at {@link #dataOffset}. */
    @SuppressWarnings("ReferenceEquality") // A ByteBuffer's equals compares content.
    MemorySegment data() {
        ByteBuffer backing = buffer.byteBuffer();
        for (int tries = 0; terms[term] != backing; tries++) {
            term = (term + 1) % terms.length;
            if (tries == terms.length) {
                terms[term] = backing;
                segments[term] = MemorySegment.ofBuffer(backing.duplicate().clear());
            }
        }
        return segments[term];
    }

    long dataOffset() {
        return buffer.addressOffset() + start + code.header - data().address();
    }
}
