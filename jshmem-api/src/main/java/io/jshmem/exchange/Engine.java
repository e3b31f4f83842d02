package io.jshmem.exchange;

import io.jshmem.Shmem;
import java.util.ArrayList;
import java.util.List;

/** The state that a messenger and its team views share, all guarded by this object's lock. */
final class Engine {
    final Shmem shmem;
    final Wire wire;
    final Mailboxes mailboxes;
    private final Outbox outbox;
    private final Inbox inbox;
    private final List<Exchange> exchanges = new ArrayList<>();
    private long views;
    private boolean destroyed;

    Engine(Shmem shmem, long stagingBytes) {
        this.shmem = shmem;
        this.wire = new Wire(shmem, stagingBytes);
        this.mailboxes = new Mailboxes();
        this.outbox = new Outbox(wire, shmem.myPe(), shmem.nPes());
        this.inbox = new Inbox(wire, mailboxes, shmem.myPe(), shmem.nPes());
    }

    synchronized void checkLive() {
        if (destroyed) {
            throw new IllegalStateException("the messenger was used after it was destroyed");
        }
    }

    /** Returns a number above 0 that no other call on any PE returns. */
    synchronized long newViewId() {
        checkLive();
        return ++views * shmem.nPes() + shmem.myPe();
    }

    Send send(long channel, int tag, int pe, Payload payload, boolean synchronous) {
        Send send = new Send(this, channel, tag, pe, payload, synchronous);
        if (pe != shmem.myPe()) {
            outbox.add(send);
            return send;
        }
        Arrival arrival = new Arrival(pe, tag, payload.code, payload.byteSize());
        mailboxes.arrive(channel, arrival);
        if (payload.byteSize() > 0) {
            arrival.next(payload.byteSize()).copyFrom(payload.segment());
        }
        arrival.advance(payload.byteSize());
        send.complete(payload);
        return send;
    }

    void track(Exchange exchange) {
        if (!exchange.step()) {
            exchanges.add(exchange);
        }
    }

    void progress() {
        checkLive();
        inbox.progress();
        outbox.progress();
        if (!exchanges.isEmpty()) {
            exchanges.removeIf(Exchange::step);
        }
    }

    /** Makes progress, and tells whether nothing that this PE started needs it any more. */
    synchronized boolean settle() {
        progress();
        return outbox.isIdle() && exchanges.isEmpty();
    }

    /** Takes in what is left, frees the memory, and returns the messages that nobody received. */
    synchronized List<Arrival> destroy() {
        progress();
        destroyed = true;
        wire.free();
        return mailboxes.abandon();
    }
}
