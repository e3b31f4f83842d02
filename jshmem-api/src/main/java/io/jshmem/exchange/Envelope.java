package io.jshmem.exchange;

/**
 * What {@link Messenger#probe} tells of a message that has yet to be received.
 *
 * @param pe the sender
 * @param tag the sender's tag
 * @param length the number of elements, or of records
 * @param byteSize the size in bytes
 */
public record Envelope(int pe, int tag, long length, long byteSize) {}
