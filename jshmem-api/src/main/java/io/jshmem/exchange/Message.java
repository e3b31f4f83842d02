package io.jshmem.exchange;

import static java.util.Objects.requireNonNull;

/**
 * Data with its envelope.
 *
 * @param pe the other PE: the destination of a message to send, and the sender of one received
 * @param tag a number of the sender's choice, 0 or more
 * @param payload the data
 */
public record Message(int pe, int tag, Payload payload) {
    /** Creates a message. */
    public Message {
        requireNonNull(payload);
    }

    /** Creates a message with tag 0. */
    public Message(int pe, Payload payload) {
        this(pe, 0, payload);
    }
}
