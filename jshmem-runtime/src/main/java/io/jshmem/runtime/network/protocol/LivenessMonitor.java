package io.jshmem.runtime.network.protocol;

import io.jshmem.runtime.host.ParentProcess;
import io.jshmem.runtime.network.stream.ConnectionState;
import io.jshmem.runtime.network.stream.EndpointAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.ArrayListUtil;

/** Monitors the peers that owe an answer: it probes a silent peer, and aborts the job if that stays silent. */
final class LivenessMonitor {
    /** A broken stream never recovers. This delay lets the report of a dead PE arrive, which is the more useful cause. */
    private static final long BROKEN_NS = 5_000_000_000L;

    /** How often a peer is asked for a sign of life while the route to it is unknown. */
    private static final long ROUTE_PROBE_NS = 100_000_000;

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

    /** Monitors a link until its operations are confirmed and its route is known. */
    void add(PeerLink link) {
        if (!link.monitored) {
            link.monitored = true;
            link.probeTimer.onSignOfLife();
            links.add(link);
        }
    }

    void check(long elapsedNs) {
        for (int i = links.size() - 1; i >= 0; i--) {
            PeerLink link = links.get(i);
            if (link.isUnconfirmed()) {
                checkPeer(link, elapsedNs);
            } else if (link.stream.route() == null) {
                link.sinceProbeNs += elapsedNs;
                if (link.sinceProbeNs >= ROUTE_PROBE_NS) {
                    link.sinceProbeNs = 0;
                    engine.expectAnswer(link);
                }
            } else {
                link.monitored = false;
                ArrayListUtil.fastUnorderedRemove(links, i);
            }
        }
    }

    private void checkPeer(PeerLink link, long elapsedNs) {
        if (link.monitoredSequence != link.sentSequence) {
            link.monitoredSequence = link.sentSequence;
            link.probeTimer.onActivity();
            if (link.requests.isEmpty() && !link.sendQueue.isRefused()) {
                // The peer is taking messages, and nobody has asked it for an answer.
                link.probeTimer.onSignOfLife();
            }
        } else if (link.probeTimer.isProbeDue(elapsedNs)) {
            link.stream.probeForLoss();
            // Behind a slow transfer, pings would pile up until no other request has room.
            if (link.sendQueue.isEmpty() || link.requests.isEmpty()) {
                engine.ping(link, MessageHeader.LATE);
            }
            ConnectionState state = link.stream.state();
            long limitNs = state == ConnectionState.BROKEN ? Math.min(BROKEN_NS, timeoutNs) : timeoutNs;
            if (link.probeTimer.silentNs() > limitNs / 2 && ParentProcess.isStopped()) {
                // While the launcher is stopped, its agents suspend the PEs of the other hosts.
                link.probeTimer.onSignOfLife();
            } else if (link.probeTimer.silentNs() > limitNs) {
                String error = link.stream.lastError();
                engine.fail("has had no answer from PE " + link.pe + " on " + addresses.get(link.pe) + " for "
                        + limitNs / 1e9 + " s" + (error.isEmpty() ? "" : " (" + error + ")") + ". "
                        + advice(state));
            }
        }
    }

    private static String advice(ConnectionState state) {
        return switch (state) {
            case MTU_BLACK_HOLE ->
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
