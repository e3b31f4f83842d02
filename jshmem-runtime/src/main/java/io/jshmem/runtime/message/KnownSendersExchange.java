package io.jshmem.runtime.message;

import io.jshmem.spi.MessageDescriptor;
import java.util.List;

/** An exchange with known senders: plain sends and receives, with no acknowledgement and no barrier. */
final class KnownSendersExchange extends SparseExchange {
    private final List<ReceiveOperation> receives;
    private int receivesOver;

    KnownSendersExchange(MessageEngine engine, long channels, List<ReceiveOperation> receives) {
        super(engine, channels);
        this.receives = receives;
        receives.forEach(receive -> engine.matching.post(channels + ANNOUNCED, receive));
    }

    @Override
    boolean step() {
        if (mixedWith(UNANNOUNCED) || mixedWith(BARRIER)) {
            return true;
        }
        IncomingMessage stray =
                engine.matching.unclaimed(channels + ANNOUNCED, MessageDescriptor.ANY, MessageDescriptor.ANY);
        if (stray != null) {
            fail(stray + " was not expected; name a sender once for each message that it sends");
            engine.collect(channels + ANNOUNCED, (_, _, _, _, _) -> {});
            return true;
        }
        while (receivesOver < receives.size() && receives.get(receivesOver).isComplete()) {
            receivesOver++;
        }
        if (receivesOver < receives.size() || !sendsAreComplete()) {
            return false;
        }
        for (ReceiveOperation receive : receives) {
            String failure = receive.failure();
            if (failure != null) {
                fail(failure);
                return true;
            }
            messages.add(receive.value());
        }
        complete();
        return true;
    }

    @Override
    public String toString() {
        return "an exchange" + (receivesOver < receives.size() ? " that lacks " + receives.get(receivesOver) : "");
    }
}
