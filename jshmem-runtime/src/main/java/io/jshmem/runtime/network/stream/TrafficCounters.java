package io.jshmem.runtime.network.stream;

/** What one PE has sent, with the protocol's headers and without the packets' own. Retransmissions are UDP's. */
public record TrafficCounters(long udpBytes, long tcpBytes, long retransmissions) {
    TrafficCounters plus(TrafficCounters other) {
        return new TrafficCounters(
                udpBytes + other.udpBytes, tcpBytes + other.tcpBytes, retransmissions + other.retransmissions);
    }
}
