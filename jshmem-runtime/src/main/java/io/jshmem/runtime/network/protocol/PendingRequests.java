package io.jshmem.runtime.network.protocol;

import static io.jshmem.runtime.network.protocol.MessageHeader.require;

import io.jshmem.spi.Memory;
import org.jspecify.annotations.Nullable;

/** The requests that one peer has yet to answer, oldest first. Their bounded number is the protocol's flow control. */
final class PendingRequests {
    static final int CAPACITY = 512;

    /** Only pings may use the last places, so that a lost last datagram can be probed for even when the rest are full. */
    private static final int KEPT_FOR_PINGS = 32;

    /** Past this many open requests of the PE, each peer gets one at a time. */
    private static final int MAX_TO_ALL_PEERS = 4096;

    /** Where one answer goes. */
    static final class Awaited extends IntrusiveQueue.Item<Awaited> {
        final StridedCursor data = new StridedCursor();
        private @Nullable Object fetched;
        private int at;
        private long value;
        private long stamp;

        /** A request whose answer a caller waits for is not reused before that caller has read it. */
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

        /** Its caller is slow, or was thrown out of its wait and will never come. */
        @Override
        boolean isHeld() {
            return state != State.FREE;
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

    private final IntrusiveQueue.Pool<Awaited> pool;
    private final IntrusiveQueue<Awaited> open;

    /** The stamp of the latest request, and of the latest one answered. Messages up to that stamp have been applied. */
    long requestedStamp;

    long acknowledgedStamp;

    PendingRequests(IntrusiveQueue.Pool<Awaited> pool) {
        this.pool = pool;
        this.open = new IntrusiveQueue<>(pool);
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    boolean hasRoom(boolean ping) {
        return ping
                ? open.size() < CAPACITY
                : open.isEmpty() || (open.size() < CAPACITY - KEPT_FOR_PINGS && pool.used() < MAX_TO_ALL_PEERS);
    }

    Awaited add(long stamp) {
        Awaited request = open.add();
        request.stamp = stamp;
        requestedStamp = stamp;
        return request;
    }

    /** Takes an answer's header. For data it returns where that goes, and {@link #complete} must follow. */
    @Nullable
    StridedCursor onAnswer(MessageHeader message) {
        require(!isEmpty() && message.word(0) == open.firstNumber(), "request number", message.word(0));
        Awaited request = open.first();
        if (message.code() == MessageHeader.Code.DATA) {
            require(message.word(1) > 0 && message.word(1) == request.data.left(), "size of data", message.word(1));
            return request.data;
        }
        require(request.data.left() == 0, "type of answer", message.code().ordinal());
        request.value = message.word(1);
        if (request.fetched != null) {
            Memory.setElement(request.fetched, request.at, request.value);
            request.fetched = null;
        }
        complete();
        return null;
    }

    void complete() {
        Awaited request = open.first();
        open.removeFirst();
        acknowledgedStamp = request.stamp;
        if (request.state == State.AWAITED) {
            request.state = State.ANSWERED;
        }
    }
}
