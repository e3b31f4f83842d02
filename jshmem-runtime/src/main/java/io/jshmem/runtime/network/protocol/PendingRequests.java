package io.jshmem.runtime.network.protocol;

import static io.jshmem.runtime.network.protocol.MessageHeader.require;

import io.jshmem.spi.Memory;
import org.jspecify.annotations.Nullable;

/** The requests that one peer has yet to answer, oldest first. Their bounded number is the protocol's flow control. */
final class PendingRequests {
    static final int CAPACITY = 512;

    /** Only pings may use the last slots, so that a lost final datagram can be probed for even when the other slots are full. */
    private static final int RESERVED_FOR_PINGS = 32;

    /** When the PE has this many pending requests in total, each peer is limited to one at a time. */
    private static final int MAX_TO_ALL_PEERS = 4096;

    /** Where one answer goes. */
    static final class PendingRequest extends IntrusiveQueue.Item<PendingRequest> {
        final StridedCursor data = new StridedCursor();
        private @Nullable Object fetched;
        private int at;
        private long value;
        private long sequence;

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

        /** The caller is slow, or has left its wait with an exception and will never read the answer. */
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

    private final IntrusiveQueue.Pool<PendingRequest> pool;
    private final IntrusiveQueue<PendingRequest> open;

    /** The sequence numbers of the latest request and of the latest answered one. Messages up to that one have been applied. */
    long requestedSequence;

    long ackedSequence;

    PendingRequests(IntrusiveQueue.Pool<PendingRequest> pool) {
        this.pool = pool;
        this.open = new IntrusiveQueue<>(pool);
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    boolean hasRoom(boolean ping) {
        return ping
                ? open.size() < CAPACITY
                : open.isEmpty() || (open.size() < CAPACITY - RESERVED_FOR_PINGS && pool.used() < MAX_TO_ALL_PEERS);
    }

    PendingRequest add(long sequence) {
        PendingRequest request = open.add();
        request.sequence = sequence;
        requestedSequence = sequence;
        return request;
    }

    /** Takes an answer's header. For data it returns where that goes, and {@link #complete} must follow. */
    @Nullable
    StridedCursor onAnswer(MessageHeader message) {
        require(!isEmpty() && message.word(0) == open.firstNumber(), "request number", message.word(0));
        PendingRequest request = open.first();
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
        PendingRequest request = open.first();
        open.removeFirst();
        ackedSequence = request.sequence;
        if (request.state == State.AWAITED) {
            request.state = State.ANSWERED;
        }
    }
}
