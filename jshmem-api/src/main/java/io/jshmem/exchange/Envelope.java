package io.jshmem.exchange;

/**
 * Describes a message that has not been received yet. See {@link Messenger#probe}.
 *
 * @param pe the sender
 * @param tag the sender's tag
 * @param length the number of elements, or of records
 * @param byteSize the size in bytes
 */
public record Envelope(int pe, int tag, long length, long byteSize) {}
