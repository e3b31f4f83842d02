package io.jshmem.runtime.udp;

import io.aeron.ExclusivePublication;
import io.aeron.Publication;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.protocol.DataHeaderFlyweight;
import io.jshmem.ShmemException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The outgoing stream to one peer, which all contexts share, and what is owed in each direction. */
final class Link {
    private static final long FIRST_PROBE_NS = 300_000;
    private static final long LAST_PROBE_NS = 100_000_000;

    final int pe;

    /** Counts this PE's links from 0, for contexts' tables. */
    final int index;

    final int mtu;

    final Message message = new Message();
    final Requests requests = new Requests();
    final Replies replies;

    /** The stamp of the latest operation sent. */
    long sentStamp;

    /** Bytes written since the driver last ran. */
    int unflushed;

    /** Whether the peer's stream has proved itself. There is only ever one. */
    boolean heard;

    private final BufferClaim claim = new BufferClaim();
    private @Nullable ExclusivePublication publication;
    private byte @Nullable [] hello;

    private long probedStamp;
    private long quietNs;
    private long probeAfterNs = FIRST_PROBE_NS;
    private long silentNs;

    Link(int pe, int index, int mtu, MemorySegment heap) {
        this.pe = pe;
        this.index = index;
        this.mtu = mtu;

        this.replies = new Replies(heap);
    }

    /** Returns the most data in one message: a multiple of every element size. */
    static int maxData(int mtu) {
        return mtu - DataHeaderFlyweight.HEADER_LENGTH - Message.DATA_HEADER;
    }

    /** Gives the link its stream, and the first message's data. */
    void open(ExclusivePublication publication, byte[] hello) {
        this.publication = publication;
        this.hello = hello;
    }

    /** Tries to start {@link #message}. It fails while the link connects, and while the peer is behind. */
    boolean tryClaim(Message.Code code, int dataBytes) {
        return (hello == null || greet(hello)) && claim(code, dataBytes);
    }

    void commit() {
        claim.commit();
    }

    /** Turns a message that cannot be finished into padding, since it would block the stream. */
    void abort() {
        claim.abort();
    }

    /** Tells whether the peer has yet to confirm something. */
    boolean isUnconfirmed() {
        return requests.acknowledgedStamp < sentStamp;
    }

    void onAnswer(Message answer) {
        requests.onAnswer(answer);
        silentNs = 0;
        quietNs = 0;
        probeAfterNs = FIRST_PROBE_NS;
    }

    /**
     * Lets time pass on an unconfirmed link, and tells whether to ping. Aeron notices a lost datagram when the next one
     * arrives, and without a ping the next one after the last is a heartbeat, 100 ms later.
     */
    boolean isProbeDue(long elapsedNs) {
        silentNs += elapsedNs;
        if (probedStamp != sentStamp) {
            probedStamp = sentStamp;
            quietNs = 0;
            probeAfterNs = FIRST_PROBE_NS;
            // The stream has room, so the peer is taking messages, and nobody has asked it for an answer.
            silentNs = requests.isEmpty() ? 0 : silentNs;
            return false;
        }
        quietNs += elapsedNs;
        if (quietNs < probeAfterNs) {
            return false;
        }
        quietNs = 0;
        probeAfterNs = Math.min(LAST_PROBE_NS, 2 * probeAfterNs);
        return true;
    }

    /** Returns how long the peer has owed an answer. */
    long silentNs() {
        return silentNs;
    }

    /** Asks the peer to confirm everything up to a stamp, if there is room to ask. */
    void tryPing(long stamp) {
        if (requests.hasRoom(true) && tryClaim(Message.Code.PING, 0)) {
            requests.add(stamp);
            commit();
        }
    }

    private boolean greet(byte[] proof) {
        if (!claim(Message.Code.HELLO, proof.length - Long.BYTES)) {
            return false;
        }
        claim.buffer().putBytes(claim.offset() + Message.Code.HELLO.header - Long.BYTES, proof);
        commit();
        hello = null;
        return true;
    }

    private boolean claim(Message.Code code, int dataBytes) {
        if (publication == null) {
            return false;
        }
        int length = code.header + dataBytes;
        long result = publication.tryClaim(length, claim);
        if (result == Publication.ADMIN_ACTION) {
            result = publication.tryClaim(length, claim);
        }
        if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
            throw new ShmemException("the stream to PE " + pe + " has ended: " + Publication.errorString(result));
        }
        if (result < 0) {
            return false;
        }

        unflushed += (length + DataHeaderFlyweight.HEADER_LENGTH + 31) & -32;
        message.write(claim.buffer(), claim.offset(), code, pe);
        return true;
    }
}
