package io.jshmem.runtime.message;

import io.jshmem.spi.MessageDescriptor;
import java.util.List;

/** An exchange with known senders: plain sends and receives, with no acknowledgement and no barrier. */
final class KnownSendersExchange extends SparseExchange {
    private final List<ReceiveOperation> receives;
    private int receivesOver;

    KnownSendersExchange(MessageEngine post, long channels, List<ReceiveOperation> receives) {
        super(post, channels);
        this.receives = receives;
        receives.forEach(receive -> post.mailboxes.post(channels + ANNOUNCED, receive));
    }

    @Override
    boolean step() {
        if (mixedWith(UNANNOUNCED) || mixedWith(BARRIER)) {
            return true;
        }
        IncomingMessage stray =
                post.mailboxes.unclaimed(channels + ANNOUNCED, MessageDescriptor.ANY, MessageDescriptor.ANY);
        if (stray != null) {
            fail(stray + " was not expected; name a sender once for each message that it sends");
            post.collect(channels + ANNOUNCED, (_, _, _, _, _) -> {});
            return true;
        }
        while (receivesOver < receives.size() && receives.get(receivesOver).isOver()) {
            receivesOver++;
        }
        if (receivesOver < receives.size() || !sendsAreOver()) {
            return false;
        }
        for (ReceiveOperation receive : receives) {
            String failure = receive.failure();
            if (failure != null) {
                fail(failure);
                return true;
            }
            letters.add(receive.value());
        }
        complete();
        return true;
    }

    @Override
    public String toString() {
        return "an exchange" + (receivesOver < receives.size() ? " that lacks " + receives.get(receivesOver) : "");
    }
}
