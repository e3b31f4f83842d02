package io.jshmem.exchange;

import java.util.ArrayList;
import java.util.List;

/** An exchange with known senders: plain sends and receives, with no acknowledgement and no barrier. */
final class KnownExchange extends Exchange {
    private final List<Receive> receives;
    private int receivesOver;

    KnownExchange(Engine engine, long channels, List<Send> sends, List<Receive> receives) {
        super(engine, channels, sends);
        this.receives = receives;
    }

    @Override
    boolean step() {
        if (mixedWith(UNANNOUNCED) || mixedWith(BARRIER)) {
            return true;
        }
        if (engine.mailboxes.hasUnclaimed(channels + ANNOUNCED)) {
            fail(engine.mailboxes.claimAll(channels + ANNOUNCED).getFirst()
                    + " was not expected; name a sender once for each message that it sends");
            return true;
        }
        while (receivesOver < receives.size() && receives.get(receivesOver).isOver()) {
            receivesOver++;
        }
        if (receivesOver < receives.size() || !sendsAreOver()) {
            return false;
        }
        List<Message> messages = new ArrayList<>(receives.size());
        for (Receive receive : receives) {
            String failure = receive.failure();
            if (failure != null) {
                fail(failure);
                return true;
            }
            messages.add(receive.result());
        }
        complete(List.copyOf(messages));
        return true;
    }

    @Override
    public String toString() {
        return "an exchange" + (receivesOver < receives.size() ? " that lacks " + receives.get(receivesOver) : "");
    }
}
