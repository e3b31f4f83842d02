package io.jshmem.runtime.stream;

/** What one PE has sent, with the protocol's headers and without the packets' own. Retransmissions are UDP's. */
public record Traffic(long udpBytes, long tcpBytes, long retransmissions) {
    public static final Traffic NONE = new Traffic(0, 0, 0);

    Traffic plus(Traffic other) {
        return new Traffic(
                udpBytes + other.udpBytes, tcpBytes + other.tcpBytes, retransmissions + other.retransmissions);
    }
}
