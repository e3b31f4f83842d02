package io.jshmem.runtime.job.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One control message. Its data is shared, not copied, and is never changed.
 *
 * <pre>
 * | length of the rest: 4 | type: 1 | number: 4 | data: length - 5 |      big-endian
 * </pre>
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record ControlFrame(Type type, int number, byte[] data) {
    /** The maximum length of a frame's data. */
    public static final int MAX_DATA_BYTES = 1 << 20;

    static final int HEADER_BYTES = 5;
    private static final int MAX_TEXT_CHARS = 16 << 10;

    /** The kinds of frame. After the colon, each says what the frame's number and data hold. */
    public enum Type {
        /** The server's first frame: the protocol version and a nonce. On TCP all later frames are signed; other connections have no nonces. */
        GREETING,
        /** A PE joins: its number; a nonce, and the address that it dialed unless that may be forwarded. */
        PE_HELLO,
        /** An agent joins: its host's index, and the same data. */
        AGENT_HELLO,
        /** The server accepts a hello. The signature proves that the server knows the secret too. */
        WELCOME,
        /** A PE's part of an exchange: the job's size as it sees it, and its value. */
        VALUE,
        /** The next values of a finished exchange: their count, then each with a 2-byte length. */
        VALUES,
        /** The job has failed: the reason. */
        ABORT,
        /** The job ends: the calling PE, and the status. */
        GLOBAL_EXIT,
        /** From a PE, a {@link StallReport}; to the PEs, a {@link StallCoordinator.Answer}. */
        STALL,
        /** A PE has finalized. */
        LEAVE,
        /** From an agent whose host can run its PEs: the providers of libfabric that they may use, one per line. */
        READY,
        /**
         * To an agent, to start the PEs: the address that they advertise to their peers, or nothing for the agent's own
         * address.
         */
        START,
        /** To an agent: the ordinal of a signal for its PEs. */
        SIGNAL,
        /** From an agent: a PE and its standard output. */
        OUTPUT,
        /** From an agent: a PE and its standard error. */
        ERROR_OUTPUT,
        /** To an agent: PE 0's standard input; empty at its end. */
        INPUT,
        /** One frame of output or input has been written, so another may be sent. */
        CREDIT,
        /** From an agent: a PE and its exit status. */
        EXITED,
        /** From an agent: all its PEs, output and files are gone. */
        FINISHED,
        /** Shows that the sender is alive. */
        HEARTBEAT,
        /** To or from an agent: a frame of one of its PEs, as {@link ControlRelay} describes. */
        RELAYED,
        /** From a PE, with no data, and back to it with the coordinator's {@link System#nanoTime}. */
        CLOCK,
        /** From a PE: a part of its statistics or its trace. */
        PROFILE
    }

    public static ControlFrame of(Type type, int number) {
        return new ControlFrame(type, number, new byte[0]);
    }

    public static ControlFrame withStatus(Type type, int pe, int status) {
        return new ControlFrame(type, pe, ByteBuffer.allocate(4).putInt(status).array());
    }

    /** Creates an {@link Type#ABORT} frame, truncating a very long reason. */
    public static ControlFrame abort(String reason) {
        String text = reason.length() > MAX_TEXT_CHARS ? reason.substring(0, MAX_TEXT_CHARS) + "..." : reason;
        return new ControlFrame(Type.ABORT, 0, text.getBytes(UTF_8));
    }

    /** Reads what follows the length; throws an unchecked exception if it is malformed. */
    static ControlFrame decode(ByteBuffer body) {
        Type type = Type.values()[body.get()];
        int number = body.getInt();
        byte[] data = new byte[body.remaining()];
        body.get(data);
        return new ControlFrame(type, number, data);
    }

    /** Returns the length and the header. */
    byte[] prefix() {
        return ByteBuffer.allocate(4 + HEADER_BYTES)
                .putInt(HEADER_BYTES + data.length)
                .put((byte) type.ordinal())
                .putInt(number)
                .array();
    }

    public String text() {
        return new String(data, UTF_8);
    }

    /** Returns the values in a {@link Type#VALUES} frame. */
    public List<byte[]> values() {
        ByteBuffer packed = ByteBuffer.wrap(data);
        List<byte[]> values = new ArrayList<>();
        for (int i = 0; i < number; i++) {
            byte[] value = new byte[packed.getShort()];
            packed.get(value);
            values.add(value);
        }
        return values;
    }

    public int status() {
        return ByteBuffer.wrap(data).getInt();
    }
}
