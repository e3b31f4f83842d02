package io.jshmem.spi;

import java.lang.foreign.MemorySegment;

/**
 * Describes a message or a posted receive. Its data is the first {@code bytes} of {@code data}.
 *
 * @param pe the other PE
 */
public record MessageDescriptor(int pe, int tag, MessageType content, MemorySegment data, long bytes) {
    /** The size of a receive that has no buffer, and gets a new array. */
    public static final long NO_BUFFER = -1;

    /** In a receive, stands for any sender or any tag. */
    public static final int ANY = -1;

    /** Returns the descriptor of a receive into a new array. */
    public static MessageDescriptor wish(int pe, int tag) {
        return new MessageDescriptor(pe, tag, MessageType.RAW, MemorySegment.NULL, NO_BUFFER);
    }
}
