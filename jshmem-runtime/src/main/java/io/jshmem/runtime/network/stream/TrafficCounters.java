package io.jshmem.runtime.network.stream;

/** What one PE has sent, with the protocol's headers and without the packets' own. Retransmissions are UDP's. */
public record TrafficCounters(long udpBytes, long tcpBytes, long fabricBytes, long retransmissions) {
    /** Describes the bytes, for the statistics. */
    public String describe() {
        if (fabricBytes > 0) {
            return fabricBytes + " by libfabric";
        }
        return udpBytes + tcpBytes == 0 ? "nothing" : udpBytes + " by UDP, " + tcpBytes + " by TCP";
    }

    TrafficCounters plus(TrafficCounters other) {
        return new TrafficCounters(
                udpBytes + other.udpBytes,
                tcpBytes + other.tcpBytes,
                fabricBytes + other.fabricBytes,
                retransmissions + other.retransmissions);
    }
}
