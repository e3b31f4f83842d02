package io.jshmem.runtime.message;

import io.jshmem.spi.Memory;
import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message on its way in: in the buffer of whoever takes it, or else in an array of its own. It is reused once taken. */
final class IncomingMessage {
    static final int QUEUES = 4;

    long channel;
    int pe;
    int tag;
    MessageType content = MessageType.RAW;
    long bytes;
    long filled;

    private final MatchQueues matching;
    private final List<TagQueues.Entry<IncomingMessage>> entries = List.of(
            new TagQueues.Entry<>(this),
            new TagQueues.Entry<>(this),
            new TagQueues.Entry<>(this),
            new TagQueues.Entry<>(this));
    private @Nullable MemorySegment data;
    private @Nullable ReceiveOperation receive;
    private @Nullable ChannelConsumer consumer;

    /** The buffer of the receive, until the data has moved there. */
    private @Nullable MemorySegment wanted;

    private boolean whole;
    private boolean dropped;

    IncomingMessage(MatchQueues matching) {
        this.matching = matching;
    }

    IncomingMessage start(int pe, int tag, MessageType content, long bytes) {
        this.pe = pe;
        this.tag = tag;
        this.content = content;
        this.bytes = bytes;
        this.filled = 0;
        this.whole = false;
        this.dropped = false;
        return this;
    }

    TagQueues.Entry<IncomingMessage> entry(int index) {
        return entries.get(index);
    }

    /** Hands the message, or the part of it that has come, to a receive. */
    void match(ReceiveOperation taker) {
        receive = taker;
        count();
        wanted = taker.capacity != MessageDescriptor.NO_BUFFER && fits(taker) ? taker.buffer : null;
        // One that has memory keeps it, since a get may be writing there.
        dropped = taker.capacity != MessageDescriptor.NO_BUFFER && wanted == null && data == null;
        deliver();
    }

    void handTo(ChannelConsumer taker) {
        consumer = taker;
        count();
        if (data == null && !whole) {
            data = taker.place(pe, bytes);
        }
        deliver();
    }

    /** Lets the message pass without being stored. */
    void drop() {
        dropped = true;
    }

    boolean isDropped() {
        return dropped;
    }

    /** Tells whether the rest of the message is to go to a block of memory. */
    boolean writesTo(MemorySegment block) {
        return (wanted != null && MessageEngine.overlap(wanted, block))
                || (data != null && MessageEngine.overlap(data, block));
    }

    /** Tells whether the calling thread may touch the message's memory, which may be confined to another. */
    boolean isAccessible() {
        Thread thread = Thread.currentThread();
        return (wanted == null || wanted.isAccessibleBy(thread)) && (data == null || data.isAccessibleBy(thread));
    }

    /** Returns the memory for the next fragment, which goes at {@link #filled}. No fragment may be under way. */
    MemorySegment memory() {
        if (wanted != null) {
            if (data != null) {
                Memory.copy(data, 0, wanted, 0, filled);
            }
            data = wanted;
            wanted = null;
        } else if (data == null) {
            data = bytes == 0 && content.isRaw() ? MessageEngine.EMPTY : content.allocate(bytes);
        }
        return data;
    }

    /** Counts a fragment, and tells whether it was the last. */
    boolean advance(long length) {
        filled += length;
        boolean last = filled == bytes;
        whole = last;
        deliver();
        return last;
    }

    private void count() {
        if (MatchQueues.isOfProgram(channel)) {
            matching.received++;
        }
    }

    private boolean fits(ReceiveOperation taker) {
        return bytes <= taker.capacity && taker.content.accepts(content, bytes);
    }

    private void deliver() {
        if (!whole || (receive == null && consumer == null)) {
            return;
        }

        if (consumer != null) {
            consumer.take(pe, tag, content, memory(), bytes);
        } else if (receive != null && receive.capacity == MessageDescriptor.NO_BUFFER) {
            receive.complete(pe, tag, content, memory(), bytes);
        } else if (receive != null && fits(receive)) {
            receive.complete(pe, tag, receive.content, memory(), bytes);
        } else if (receive != null) {
            receive.fail(this + " does not fit the buffer of " + receive.content.describe(receive.capacity)
                    + " that was given for it");
        }
        data = null;
        receive = null;
        consumer = null;
        matching.recycle(this);
    }

    @Override
    public String toString() {
        return "the message of " + content.describe(bytes) + " with tag " + tag + " from world PE " + pe;
    }
}
