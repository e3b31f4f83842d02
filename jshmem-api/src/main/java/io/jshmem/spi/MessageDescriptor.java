package io.jshmem.spi;

import java.lang.foreign.MemorySegment;

/**
 * A message, or a wish for one. Its data is the first {@code bytes} of {@code data}.
 *
 * @param pe the other PE
 */
public record MessageDescriptor(int pe, int tag, MessageType content, MemorySegment data, long bytes) {
    /** The size of a wish that brings no buffer, and wants a new array. */
    public static final long NO_BUFFER = -1;

    /** In a wish, stands for any sender or any tag. */
    public static final int ANY = -1;

    /** Returns the wish for a message in a new array. */
    public static MessageDescriptor wish(int pe, int tag) {
        return new MessageDescriptor(pe, tag, MessageType.RAW, MemorySegment.NULL, NO_BUFFER);
    }
}
