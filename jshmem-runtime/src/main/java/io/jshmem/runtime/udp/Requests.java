package io.jshmem.runtime.udp;

import static io.jshmem.runtime.udp.Message.require;

import io.jshmem.spi.Memory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The requests that one peer has yet to answer, oldest first. Their bounded number is the protocol's flow control. */
final class Requests {
    static final int CAPACITY = 512;

    /** Only pings may use the last places, so that a lost last datagram can be probed for even when the ring is full. */
    private static final int KEPT_FOR_PINGS = 32;

    /** Where one answer goes. */
    static final class Request {
        final Blocks data = new Blocks();
        private @Nullable Object fetched;
        private int at;
        private long value;
        private long stamp;

        /** A place whose answer a caller waits for is not reused before that caller has read it. */
        private volatile State state = State.FREE;

        void deliverTo(Object array, int index) {
            fetched = array;
            at = index;
        }

        void expect() {
            state = State.AWAITED;
        }

        boolean isAnswered() {
            return state == State.ANSWERED;
        }

        long take() {
            long result = value;
            state = State.FREE;
            return result;
        }
    }

    private enum State {
        FREE,
        AWAITED,
        ANSWERED
    }

    private final Request[] ring = new Request[CAPACITY];
    private long added;
    private long answered;

    /** The stamp of the latest request, and of the latest one answered. Messages up to that stamp have been applied. */
    long requestedStamp;

    long acknowledgedStamp;

    Requests() {
        Arrays.setAll(ring, _ -> new Request());
    }

    boolean isEmpty() {
        return added == answered;
    }

    boolean hasRoom(boolean ping) {
        return added - answered < (ping ? CAPACITY : CAPACITY - KEPT_FOR_PINGS) && next().state == State.FREE;
    }

    /** Returns the place that the next {@link #add} takes. */
    Request next() {
        return at(added);
    }

    Request add(long stamp) {
        Request request = at(added++);
        request.stamp = stamp;
        requestedStamp = stamp;
        return request;
    }

    void onAnswer(Message message) {
        require(!isEmpty() && message.word(0) == answered, "request number", message.word(0));
        Request request = at(answered);
        if (message.code() == Message.Code.DATA) {
            require(request.data.accepts(message.dataBytes()), "size of data", message.dataBytes());
            request.data.unpack(message, message.dataBytes());
            if (!request.data.isDone()) {
                return;
            }
        } else {
            require(request.data.isDone(), "type of answer", message.code().ordinal());
            request.value = message.word(1);
            if (request.fetched != null) {
                Memory.setElement(request.fetched, request.at, request.value);
                request.fetched = null;
            }
        }
        answered++;
        acknowledgedStamp = request.stamp;
        if (request.state == State.AWAITED) {
            request.state = State.ANSWERED;
        }
    }

    private Request at(long number) {
        return ring[(int) number & (CAPACITY - 1)];
    }
}
