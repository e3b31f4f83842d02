package io.jshmem.runtime.message;

import io.jshmem.runtime.profile.Probes;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.MessageDescriptor;
import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A posted receive, whose fields describe the message once it has come. {@code pe} is the message engine's number. */
final class ReceiveOperation extends MessageOperation<MessageDescriptor> {
    final TagQueues.Entry<ReceiveOperation> entry = new TagQueues.Entry<>(this);

    /** Above 0 while it waits for a message to match; older receives have lower numbers. */
    long number;

    long channel;

    int pe;
    int tag;
    MessageType content = MessageType.RAW;
    MemorySegment buffer = MemorySegment.NULL;
    long capacity;
    private IntUnaryOperator viewPe = IntUnaryOperator.identity();

    ReceiveOperation(MessageEngine engine) {
        super(engine);
    }

    /** Sets what it matches. {@code viewPe} gives the number that the result has for a sender. */
    ReceiveOperation wanted(
            int pe, int tag, MessageType content, MemorySegment buffer, long capacity, IntUnaryOperator viewPe) {
        reset();
        this.viewPe = viewPe;
        describe(pe, tag, content, buffer, capacity);
        return this;
    }

    void complete(int pe, int tag, MessageType content, MemorySegment data, long bytes) {
        describe(pe, tag, content, data, bytes);
        complete();
    }

    @Override
    MessageDescriptor value() {
        return new MessageDescriptor(viewPe.applyAsInt(pe), tag, content, buffer, capacity);
    }

    /** Returns the result, which is {@code last} if that says the same, and lets go of the buffer. */
    @SuppressWarnings("ReferenceEquality") // The same view, not merely the same memory.
    MessageDescriptor take(@Nullable MessageDescriptor last) {
        check();
        boolean same = last != null
                && last.data() == buffer
                && last.bytes() == capacity
                && last.tag() == tag
                && last.pe() == viewPe.applyAsInt(pe);
        MessageDescriptor message = last != null && same ? last : value();
        buffer = MemorySegment.NULL;
        return message;
    }

    @Override
    protected boolean awaitsWakeUp() {
        return !isComplete() && isShared(buffer);
    }

    @Override
    boolean withdraw() {
        return engine.matching.withdraw(this);
    }

    private void describe(int pe, int tag, MessageType content, MemorySegment buffer, long capacity) {
        this.pe = pe;
        this.tag = tag;
        this.content = content;
        this.buffer = buffer;
        this.capacity = capacity;
    }

    @Override
    protected CallKind kind() {
        return CallKind.RECEIVE;
    }

    @Override
    protected int target() {
        return pe == MessageDescriptor.ANY ? Probes.NO_PE : pe;
    }

    @Override
    public String toString() {
        return "a message with " + (tag == MessageDescriptor.ANY ? "any tag" : "tag " + tag) + " from "
                + (pe == MessageDescriptor.ANY ? "any PE" : "world PE " + pe);
    }
}
