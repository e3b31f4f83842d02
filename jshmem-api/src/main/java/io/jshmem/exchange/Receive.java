package io.jshmem.exchange;

import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A wish for a message. {@code pe} is the world's number; the result has the team's. */
final class Receive extends Operation<Message> {
    final int tag;
    final int pe;
    final @Nullable Payload into;
    final IntUnaryOperator teamPe;

    Receive(Engine engine, int tag, int pe, @Nullable Payload into, IntUnaryOperator teamPe) {
        super(engine);
        this.tag = tag;
        this.pe = pe;
        this.into = into;
        this.teamPe = teamPe;
    }

    boolean matches(int sender, int sentTag) {
        return (pe == Messenger.ANY || pe == sender) && (tag == Messenger.ANY || tag == sentTag);
    }

    @Override
    public String toString() {
        return "a message with " + (tag == Messenger.ANY ? "any tag" : "tag " + tag) + " from "
                + (pe == Messenger.ANY ? "any PE" : "world PE " + pe);
    }
}
