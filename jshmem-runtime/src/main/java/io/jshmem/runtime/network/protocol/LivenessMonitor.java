package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.network.stream.ConnectionState;
import io.jshmem.runtime.network.stream.EndpointAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.ArrayListUtil;

/** Watches the peers that owe an answer: it probes a silent one, and ends the job over one that stays silent. */
final class LivenessMonitor {
    /** A broken stream never mends. The wait is for the news of a dead PE, which is the better cause to give. */
    private static final long BROKEN_NS = 5_000_000_000L;

    /** How often a peer is asked for a sign of life while the route to it is unknown. */
    private static final long ASK_NS = 100_000_000;

    private final ProtocolEngine engine;
    private final List<EndpointAddress> addresses;
    private final long timeoutNs;
    private final ArrayList<PeerLink> links = new ArrayList<>();

    LivenessMonitor(ProtocolEngine engine, List<EndpointAddress> addresses, Duration timeout) {
        this.engine = engine;
        this.addresses = addresses;
        this.timeoutNs = timeout.toNanos();
    }

    boolean isEmpty() {
        return links.isEmpty();
    }

    boolean hasUnconfirmed() {
        return links.stream().anyMatch(PeerLink::isUnconfirmed);
    }

    /** Watches a link until it is confirmed and its route is known. */
    void add(PeerLink link) {
        if (!link.watched) {
            link.watched = true;
            link.silence.onSignOfLife();
            links.add(link);
        }
    }

    void pass(long elapsedNs) {
        for (int i = links.size() - 1; i >= 0; i--) {
            PeerLink link = links.get(i);
            if (link.isUnconfirmed()) {
                watch(link, elapsedNs);
            } else if (link.stream.route() == null) {
                link.unaskedNs += elapsedNs;
                if (link.unaskedNs >= ASK_NS) {
                    link.unaskedNs = 0;
                    engine.expectAnswer(link);
                }
            } else {
                link.watched = false;
                ArrayListUtil.fastUnorderedRemove(links, i);
            }
        }
    }

    private void watch(PeerLink link, long elapsedNs) {
        if (link.watchedStamp != link.sentStamp) {
            link.watchedStamp = link.sentStamp;
            link.silence.onActivity();
            if (link.requests.isEmpty() && !link.outbox.isRefused()) {
                // The peer is taking messages, and nobody has asked it for an answer.
                link.silence.onSignOfLife();
            }
        } else if (link.silence.isProbeDue(elapsedNs)) {
            link.stream.nudge();
            engine.ping(link, MessageHeader.LATE);
            ConnectionState health = link.stream.health();
            long limitNs = health == ConnectionState.BROKEN ? Math.min(BROKEN_NS, timeoutNs) : timeoutNs;
            if (link.silence.silentNs() > limitNs) {
                String error = link.stream.lastError();
                engine.fail("has had no answer from PE " + link.pe + " on " + addresses.get(link.pe) + " for "
                        + limitNs / 1e9 + " s" + (error.isEmpty() ? "" : " (" + error + ")") + ". "
                        + advice(health));
            }
        }
    }

    private static String advice(ConnectionState health) {
        return switch (health) {
            case NARROW ->
                "Small packets get through, but not full ones: the path has a smaller MTU than the interfaces. Give"
                        + " them the path's MTU, or use --transport udp, which finds it";
            case BROKEN -> "Their connection has ended; check that PE, and any firewall that resets connections";
            default ->
                "Check the link, the firewall (udp.ports) and --iface; raise udp.timeout if that PE was only stopped."
                        + " A PE in a long counted loop stops answering too, unless its JVM has -XX:+UseCountedLoopSafepoints"
                        + " -XX:LoopStripMiningIter=1000, which jshmemrun passes";
        };
    }
}
