package io.jshmem.spi;

import io.jshmem.exchange.Request;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A messenger, or its view for a team. The caller has checked PE numbers, tags and buffers. */
public interface MessengerCore {
    /** Returns a view. Collective on the team. */
    MessengerCore on(TeamCore team);

    /**
     * Lets receivers read a range of the symmetric heap where it lies, while {@code live} says that it is allocated. It runs
     * the {@code meeting} of all PEs.
     */
    void expose(long offset, long bytes, BooleanSupplier live, Runnable meeting);

    void send(MessageType content, MemorySegment data, int tag, int pe);

    Request<?> startSend(MessageDescriptor letter);

    /**
     * Receives into the first {@code capacity} bytes of a buffer, or with {@link MessageDescriptor#NO_BUFFER} into a new array.
     *
     * @param last an earlier result, which is returned if it describes this one too
     */
    MessageDescriptor receive(
            MessageType content,
            MemorySegment buffer,
            long capacity,
            int tag,
            int pe,
            @Nullable MessageDescriptor last);

    Request<MessageDescriptor> startReceive(MessageDescriptor wish);

    /** Returns the envelope of the message that a receive would get now, without its data. */
    @Nullable
    MessageDescriptor probe(int tag, int pe);

    /** Starts an exchange with unknown senders, whose messages go to {@code room} while they fit. */
    Request<List<MessageDescriptor>> startExchange(List<MessageDescriptor> outgoing, MemorySegment room);

    Request<List<MessageDescriptor>> startExchange(List<MessageDescriptor> outgoing, List<MessageDescriptor> wishes);

    void progress();

    /** Ends the messenger with all other PEs, and throws if a message was never received. */
    void destroy();

    /** Ends the messenger on this PE, and waits for no other. */
    void close();

    void discard();
}
