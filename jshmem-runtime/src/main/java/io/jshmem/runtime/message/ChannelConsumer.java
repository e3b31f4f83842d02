package io.jshmem.runtime.message;

import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Takes every message of one channel, with no receive for each. The message engine's lock is held in each call. */
public interface ChannelConsumer {
    /** Tells whether another message may come in. While not, it holds up all that its sender has sent after it. */
    default boolean hasRoom(int pe) {
        return true;
    }

    /** Returns the memory for a message that starts to arrive, or null for a new array. */
    default @Nullable MemorySegment place(int pe, long bytes) {
        return null;
    }

    /** Takes a whole message, which is the first {@code bytes} of {@code data}. */
    void take(int pe, int tag, MessageType content, MemorySegment data, long bytes);
}
