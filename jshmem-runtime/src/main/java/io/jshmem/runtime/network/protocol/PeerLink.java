package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.network.stream.PeerStream;
import org.jspecify.annotations.Nullable;

/** The stream to one peer, which all contexts share, and what is owed in each direction. */
final class PeerLink implements MessageDecoder.Handler {
    final int pe;

    /** Counts this PE's links from 0, for contexts' tables. */
    final int index;

    final PeerStream stream;
    final SendQueue outbox;
    final PendingRequests requests;
    final ProbeTimer silence;

    /** The stamp of the latest operation sent, and the same when the link was last watched. */
    long sentStamp;

    long watchedStamp;

    /** Whether the link is in the engine's list of those with something to send, and of those that it watches. */
    boolean sending;

    boolean watched;

    /** Time since the last ping that asked only for a sign of life. */
    long unaskedNs;

    private final WarningReporter notices;
    private final MessageDecoder inbox;
    private final ReplyQueue replies;
    private final RemoteOperationHandler applier;
    private boolean inAnswer;

    /** Whether an operation has found no room since operations last had their turn, and whether they have it now. */
    private boolean operationWaits;

    private boolean operationsTurn;

    PeerLink(int pe, int index, PeerStream stream, BufferPool buffers, WarningReporter notices, ProbeTimer silence) {
        this.silence = silence;
        this.pe = pe;
        this.index = index;
        this.stream = stream;
        this.notices = notices;
        this.outbox = new SendQueue(stream, buffers);
        this.inbox = new MessageDecoder(stream, buffers, this);
        this.requests = new PendingRequests(buffers.requests);
        this.replies = new ReplyQueue(buffers);
        this.applier = new RemoteOperationHandler(buffers, replies);
    }

    /** Tells whether the peer has yet to confirm something. */
    boolean isUnconfirmed() {
        return requests.acknowledgedStamp < sentStamp;
    }

    boolean owesReplies() {
        return !replies.isEmpty();
    }

    boolean hasSomethingToSend() {
        return !outbox.isEmpty() || owesReplies();
    }

    /** Tries to make room for an operation. At a full outbox they take turns with answers, so a flood starves neither. */
    boolean tryClaim(boolean request, int dataBytes) {
        return (!request || requests.hasRoom(false)) && noteClaim(!replies.isStuck() && outbox.tryClaim(dataBytes));
    }

    boolean tryClaimForPing() {
        return requests.hasRoom(true) && noteClaim(outbox.tryClaim(0));
    }

    private boolean noteClaim(boolean granted) {
        operationWaits = !granted;
        if (granted) {
            operationsTurn = false;
        }
        return granted;
    }

    /** Sends what the stream will take, and tells whether that was anything. */
    boolean flush() {
        if (owesReplies() && (!operationsTurn || outbox.isEmpty())) {
            replies.moveTo(outbox);
            operationsTurn = operationWaits && !replies.isStuck();
            operationWaits &= !operationsTurn;
        }
        boolean wasRefused = outbox.isRefused();
        boolean bulk = outbox.bodiesRead != outbox.bodiesAdded;
        if (!outbox.flush()) {
            return false;
        }
        if (wasRefused) {
            // Only the peer can have made room.
            silence.onSignOfLife();
        }
        if (wasRefused || bulk) {
            silence.onActivity();
        }
        return true;
    }

    /** Handles what has arrived, and tells whether that was anything. */
    boolean receive() {
        if (!inbox.receive()) {
            return false;
        }
        silence.onSignOfLife();
        if (inbox.isInsideData()) {
            silence.onActivity();
        }
        return true;
    }

    @Override
    public @Nullable StridedCursor onMessage(MessageHeader message) {
        MessageHeader.Code code = message.code();
        inAnswer = code == MessageHeader.Code.VALUE || code == MessageHeader.Code.DATA;
        if (inAnswer) {
            silence.onActivity();
            return requests.onAnswer(message);
        }
        if (code == MessageHeader.Code.NOTICE) {
            notices.onMessage(message, pe);
            return null;
        }
        if (code == MessageHeader.Code.PING && message.op() == MessageHeader.LATE) {
            // The answer that it misses may be the last datagram from here.
            stream.nudge();
        }
        return applier.apply(message);
    }

    @Override
    public void onData() {
        if (inAnswer) {
            requests.complete();
        } else {
            applier.endPut();
        }
    }
}
