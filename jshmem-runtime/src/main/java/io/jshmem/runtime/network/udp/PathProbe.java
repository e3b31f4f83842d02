package io.jshmem.runtime.network.udp;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A datagram between two data sockets, before a stream is opened. An answer shows that datagrams of the question's size
 * get through, and whether the peer has room for the stream. It is an extension frame to Aeron.
 *
 * <pre>
 *  0        4               8      12     16          20     32
 * | length | version, type | kind | from | stream id | size |  padding, in a question ...
 * </pre>
 */
record PathProbe(Purpose kind, int from, int size) {
    /** The ordinal goes on the wire. */
    enum Purpose {
        REQUEST,
        /** Asks for a stream even beyond the peer's budget. */
        FORCED_REQUEST,
        GRANT,
        REFUSE
    }

    private static final Purpose[] KINDS = Purpose.values();

    boolean isRequest() {
        return kind == Purpose.REQUEST || kind == Purpose.FORCED_REQUEST;
    }

    ByteBuffer encode(int streamId) {
        int length = isRequest() ? size : DataHeaderFlyweight.HEADER_LENGTH;
        return ByteBuffer.allocate(length)
                .order(LITTLE_ENDIAN)
                .putInt(0, length)
                .put(4, HeaderFlyweight.CURRENT_VERSION)
                .putShort(6, (short) HeaderFlyweight.HDR_TYPE_EXT)
                .putInt(8, kind.ordinal())
                .putInt(12, from)
                .putInt(DataHeaderFlyweight.STREAM_ID_FIELD_OFFSET, streamId)
                .putInt(20, size);
    }

    /** Returns null unless the datagram is a probe from a PE of the job. */
    static @Nullable PathProbe decode(DirectBuffer datagram, int nPes) {
        int kind = datagram.getInt(8, LITTLE_ENDIAN);
        int from = datagram.getInt(12, LITTLE_ENDIAN);
        return kind >= 0 && kind < KINDS.length && from >= 0 && from < nPes
                ? new PathProbe(KINDS[kind], from, datagram.getInt(20, LITTLE_ENDIAN))
                : null;
    }
}
