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
     * Lets receivers read a range of the symmetric heap in place, while {@code live} says that it is allocated. It
     * synchronizes all PEs by running {@code barrier}.
     */
    void expose(long offset, long bytes, BooleanSupplier live, Runnable barrier);

    void send(MessageType content, MemorySegment data, int tag, int pe);

    Request<?> startSend(MessageDescriptor descriptor);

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

    Request<MessageDescriptor> startReceive(MessageDescriptor receive);

    /** Returns the envelope of the message that a receive would get now, without its data. */
    @Nullable
    MessageDescriptor probe(int tag, int pe);

    /** Starts an exchange with unknown senders, whose messages go to {@code room} while they fit. */
    Request<List<MessageDescriptor>> startExchange(List<MessageDescriptor> outgoing, MemorySegment room);

    Request<List<MessageDescriptor>> startExchange(List<MessageDescriptor> outgoing, List<MessageDescriptor> receives);

    void progress();

    /** Destroys the messenger collectively, and throws if a message was never received. */
    void destroy();

    /** Closes the messenger on this PE without blocking. */
    void close();

    void discard();
}
