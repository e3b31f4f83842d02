package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.core.Accumulator;
import io.jshmem.runtime.network.stream.PeerStream;
import org.jspecify.annotations.Nullable;

/** The stream to one peer, which all contexts share, with the requests and replies that are pending on it. */
final class PeerLink implements MessageDecoder.Handler {
    final int pe;

    /** Counts this PE's links from 0, for contexts' tables. */
    final int index;

    final PeerStream stream;
    final SendQueue sendQueue;
    final PendingRequests requests;
    final ProbeTimer probeTimer;

    /** The sequence number of the latest operation sent, and its value at the last liveness check. */
    long sentSequence;

    long monitoredSequence;

    /** Whether the link is in the engine's list of links to flush, and whether it is in the liveness monitor's list. */
    boolean sending;

    boolean monitored;

    /** Time since the last ping that asked only for a sign of life. */
    long sinceProbeNs;

    private final WarningReporter warnings;
    private final MessageDecoder decoder;
    private final ReplyQueue replies;
    private final RemoteOperationHandler handler;
    private boolean inAnswer;

    /** Whether an operation has found the send queue full since operations last had priority, and whether they have it now. */
    private boolean operationWaits;

    private boolean operationsTurn;

    PeerLink(
            int pe,
            int index,
            PeerStream stream,
            BufferPool buffers,
            Accumulator accumulator,
            WarningReporter warnings,
            ProbeTimer probeTimer) {
        this.probeTimer = probeTimer;
        this.pe = pe;
        this.index = index;
        this.stream = stream;
        this.warnings = warnings;
        this.sendQueue = new SendQueue(stream, buffers);
        this.decoder = new MessageDecoder(stream, buffers, this);
        this.requests = new PendingRequests(buffers.requests);
        this.replies = new ReplyQueue(buffers);
        this.handler = new RemoteOperationHandler(buffers, replies, accumulator);
    }

    /** Tells whether the peer has yet to confirm something. */
    boolean isUnconfirmed() {
        return requests.ackedSequence < sentSequence;
    }

    boolean owesReplies() {
        return !replies.isEmpty();
    }

    boolean hasSomethingToSend() {
        return !sendQueue.isEmpty() || owesReplies();
    }

    /** Tries to reserve space for an operation. In a full send queue operations and replies alternate, so neither starves. */
    boolean tryClaim(boolean request, int dataBytes) {
        return (!request || requests.hasRoom(false)) && noteClaim(!replies.isStuck() && sendQueue.tryClaim(dataBytes));
    }

    boolean tryClaimForPing() {
        return requests.hasRoom(true) && noteClaim(sendQueue.tryClaim(0));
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
        if (owesReplies() && (!operationsTurn || sendQueue.isEmpty())) {
            replies.moveTo(sendQueue);
            operationsTurn = operationWaits && !replies.isStuck();
            operationWaits &= !operationsTurn;
        }
        boolean wasRefused = sendQueue.isRefused();
        boolean bulk = sendQueue.bodiesRead != sendQueue.bodiesAdded;
        if (!sendQueue.flush()) {
            return false;
        }
        if (wasRefused || bulk) {
            // No ping passes a body, but only a peer that makes room keeps the stream taking bytes.
            probeTimer.onSignOfLife();
            probeTimer.onActivity();
        }
        return true;
    }

    /** Handles what has arrived, and tells whether that was anything. */
    boolean receive() {
        if (!decoder.receive()) {
            return false;
        }
        probeTimer.onSignOfLife();
        if (decoder.isInsideData()) {
            probeTimer.onActivity();
        }
        return true;
    }

    @Override
    public @Nullable StridedCursor onMessage(MessageHeader message) {
        MessageHeader.Code code = message.code();
        inAnswer = code == MessageHeader.Code.VALUE || code == MessageHeader.Code.DATA;
        if (inAnswer) {
            probeTimer.onActivity();
            return requests.onAnswer(message);
        }
        if (code == MessageHeader.Code.WARNING) {
            warnings.onMessage(message, pe);
            return null;
        }
        if (code == MessageHeader.Code.PING && message.op() == MessageHeader.LATE) {
            // The answer that the peer is missing may have been the last datagram sent from here.
            stream.probeForLoss();
        }
        return handler.apply(message);
    }

    @Override
    public void onData() {
        if (inAnswer) {
            requests.complete();
        } else {
            handler.endPut();
        }
    }
}
