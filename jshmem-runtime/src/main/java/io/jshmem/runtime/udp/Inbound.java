package io.jshmem.runtime.udp;

import io.aeron.Image;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** One incoming stream. Until its first message has proved the job's secret, it belongs to no PE. */
final class Inbound implements FragmentHandler {
    /** Enough for a datagram of the smallest messages. */
    private static final int MESSAGES_A_POLL = 1024;

    private final Engine engine;
    private final Image image;
    private final Applier applier;
    private final int myPe;
    private final Message message = new Message();
    private @Nullable Link link;
    private boolean rejected;

    Inbound(Engine engine, Image image, Applier applier, int myPe) {
        this.engine = engine;
        this.image = image;
        this.applier = applier;
        this.myPe = myPe;
    }

    /** Handles the messages that have arrived, and returns their number. */
    int poll() {
        return rejected ? 0 : image.poll(this, MESSAGES_A_POLL);
    }

    @Override
    public void onFragment(DirectBuffer buffer, int offset, int length, Header header) {
        if (rejected) {
            return;
        }
        try {
            message.read(buffer, offset, length, myPe);
            if (link == null) {
                link = engine.admit(message, image.sessionId());
                rejected = link == null;
            } else if (message.code() == Message.Code.VALUE || message.code() == Message.Code.DATA) {
                link.onAnswer(message);
            } else {
                applier.apply(message, link.replies);
            }
        } catch (RuntimeException e) {
            // Going on would lose an operation, so a peer's bad message ends the job. A stranger's ends only its
            // stream.
            rejected = true;
            if (link != null) {
                engine.fail(
                        e instanceof MalformedMessageException
                                ? "rejected a message from PE " + link.pe + ": " + e.getMessage()
                                : "cannot store data from PE " + link.pe
                                        + "; was a get's buffer closed before its quiet? " + e);
            }
        }
    }
}
