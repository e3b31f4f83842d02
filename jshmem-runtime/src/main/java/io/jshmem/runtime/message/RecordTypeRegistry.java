package io.jshmem.runtime.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The record types that messages hold. A message carries only a type's fingerprint, so its name and width go ahead of
 * the first one to each PE. A receiver can then count and name records whose class it has never seen.
 */
final class RecordTypeRegistry implements ChannelConsumer {
    static final long CHANNEL = Long.MIN_VALUE;

    private final Map<Integer, MessageType> received = new HashMap<>();
    private final Map<MessageType, BitSet> announced = new HashMap<>();

    MessageType of(int code) {
        return code >= 0 ? MessageType.PLAIN.get(code) : requireNonNull(received.get(code));
    }

    /** Returns the message that must go to a PE before one of this content, if any. */
    @Nullable
    MemorySegment announcement(MessageType content, int pe) {
        BitSet pes = announced.computeIfAbsent(content, _ -> new BitSet());
        if (pes.get(pe)) {
            return null;
        }
        pes.set(pe);
        byte[] name = content.name().getBytes(UTF_8);
        return MemorySegment.ofArray(ByteBuffer.allocate(2 * Integer.BYTES + name.length)
                .putInt(content.code())
                .putInt(content.width())
                .put(name)
                .array());
    }

    @Override
    public void take(int pe, int tag, MessageType content, MemorySegment data, long bytes) {
        ByteBuffer in = ByteBuffer.wrap(data.toArray(JAVA_BYTE));
        MessageType type =
                new MessageType(in.getInt(), in.getInt(), UTF_8.decode(in).toString());
        received.put(type.code(), type);
    }
}
