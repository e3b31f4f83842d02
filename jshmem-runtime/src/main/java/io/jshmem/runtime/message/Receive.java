package io.jshmem.runtime.message;

import io.jshmem.spi.Content;
import io.jshmem.spi.Letter;
import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A wish for a message, whose fields describe the message once it has come. {@code pe} is the post's number. */
final class Receive extends Delivery<Letter> {
    final Queues.Entry<Receive> entry = new Queues.Entry<>(this);

    /** Above 0 while it waits for a message to match; older receives have lower numbers. */
    long number;

    long channel;

    int pe;
    int tag;
    Content content = Content.RAW;
    MemorySegment buffer = MemorySegment.NULL;
    long capacity;
    private IntUnaryOperator viewPe = IntUnaryOperator.identity();

    Receive(Post post) {
        super(post);
    }

    /** Sets the wish. {@code viewPe} gives the number that the result has for a sender. */
    Receive wish(int pe, int tag, Content content, MemorySegment buffer, long capacity, IntUnaryOperator viewPe) {
        reset();
        this.viewPe = viewPe;
        describe(pe, tag, content, buffer, capacity);
        return this;
    }

    void complete(int pe, int tag, Content content, MemorySegment data, long bytes) {
        describe(pe, tag, content, data, bytes);
        complete();
    }

    @Override
    Letter value() {
        return new Letter(viewPe.applyAsInt(pe), tag, content, buffer, capacity);
    }

    /** Returns the result, which is {@code last} if that says the same, and lets go of the buffer. */
    @SuppressWarnings("ReferenceEquality") // The same view, not merely the same memory.
    Letter take(@Nullable Letter last) {
        check();
        boolean same = last != null
                && last.data() == buffer
                && last.bytes() == capacity
                && last.tag() == tag
                && last.pe() == viewPe.applyAsInt(pe);
        Letter letter = last != null && same ? last : value();
        buffer = MemorySegment.NULL;
        return letter;
    }

    @Override
    boolean withdraw() {
        return post.mailboxes.withdraw(this);
    }

    private void describe(int pe, int tag, Content content, MemorySegment buffer, long capacity) {
        this.pe = pe;
        this.tag = tag;
        this.content = content;
        this.buffer = buffer;
        this.capacity = capacity;
    }

    @Override
    public String toString() {
        return "a message with " + (tag == Letter.ANY ? "any tag" : "tag " + tag) + " from "
                + (pe == Letter.ANY ? "any PE" : "world PE " + pe);
    }
}
