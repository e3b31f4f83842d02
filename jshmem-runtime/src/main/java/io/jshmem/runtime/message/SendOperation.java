package io.jshmem.runtime.message;

import io.jshmem.spi.CallKind;
import io.jshmem.spi.MessageType;
import java.lang.foreign.MemorySegment;

/** A message on its way out. It can be used again once it is complete. */
public class SendOperation extends MessageOperation<Boolean> {
    long channel;
    int pe;
    int tag;
    MessageType content = MessageType.RAW;
    MemorySegment data = MemorySegment.NULL;
    long bytes;
    long sentBytes;

    /** Whether it is complete only once the receiver has all of it. */
    boolean synchronous;

    protected SendOperation(MessageEngine engine) {
        super(engine);
    }

    /** Sets the message to the first {@code bytes} of {@code data}. */
    public final SendOperation of(long channel, int pe, int tag, MessageType content, MemorySegment data, long bytes) {
        reset();
        this.channel = channel;
        this.pe = pe;
        this.tag = tag;
        this.content = content;
        this.data = data;
        this.bytes = bytes;
        this.sentBytes = 0;
        this.synchronous = false;
        return this;
    }

    /** Runs, under the message engine's lock, when the data is no longer needed. */
    protected void onSent() {}

    final void sent() {
        data = MemorySegment.NULL;
        complete();
        onSent();
    }

    @Override
    protected final boolean awaitsWakeUp() {
        return !isComplete() && isShared(data);
    }

    @Override
    final Boolean value() {
        return true;
    }

    /** The send stays in its queue, and is dropped when its turn comes. */
    @Override
    final boolean withdraw() {
        boolean unsent = sentBytes == 0 && !synchronous;
        engine.sent -= unsent ? 1 : 0;
        return unsent;
    }

    @Override
    protected final CallKind kind() {
        return CallKind.SEND;
    }

    @Override
    protected final int target() {
        return pe;
    }

    @Override
    public String toString() {
        return "the send of " + content.describe(bytes) + " with tag " + tag + " to world PE " + pe;
    }
}
