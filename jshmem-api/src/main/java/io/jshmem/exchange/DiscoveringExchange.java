package io.jshmem.exchange;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An exchange with unknown senders (NBX). A PE joins a nonblocking dissemination barrier once its own messages have been
 * taken in, so when the barrier ends, every message has arrived.
 */
final class DiscoveringExchange extends Exchange {
    private final Messenger messenger;
    private int distance = 1;
    private @Nullable Send tokenOut;
    private @Nullable Receive tokenIn;

    DiscoveringExchange(Engine engine, Messenger messenger, long channels, List<Send> sends) {
        super(engine, channels, sends);
        this.messenger = messenger;
    }

    @Override
    boolean step() {
        if (!mixedWith(ANNOUNCED) && !(sendsAreOver() && barrierIsOver())) {
            return false;
        }
        List<Arrival> arrivals = engine.mailboxes.claimAll(channels + UNANNOUNCED);
        if (!isOver()) {
            List<Message> messages = new ArrayList<>(arrivals.size());
            for (Arrival arrival : arrivals) {
                messages.add(new Message(messenger.teamPe(arrival.pe), arrival.tag, arrival.payload()));
            }
            messages.sort(Comparator.comparingInt(Message::pe));
            complete(List.copyOf(messages));
        }
        return true;
    }

    private boolean barrierIsOver() {
        int pes = messenger.nPes();
        for (; distance < pes; distance *= 2) {
            if (tokenOut == null || tokenIn == null) {
                int to = messenger.worldPe((messenger.myPe() + distance) % pes);
                int from = messenger.worldPe((messenger.myPe() - distance + pes) % pes);
                tokenOut = engine.send(channels + BARRIER, distance, to, Payload.EMPTY, false);
                tokenIn = new Receive(engine, distance, from, null, pe -> pe);
                engine.mailboxes.post(channels + BARRIER, tokenIn);
            }
            if (!tokenOut.isOver() || !tokenIn.isOver()) {
                return false;
            }
            tokenOut = null;
        }
        return true;
    }

    @Override
    public String toString() {
        return "an exchange, which every PE of the team must start";
    }
}
