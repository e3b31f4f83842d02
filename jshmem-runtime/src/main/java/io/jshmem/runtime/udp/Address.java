package io.jshmem.runtime.udp;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * What a PE publishes about its end of the network.
 *
 * @param endpoint its address and port
 * @param mtu the largest datagram that it takes
 * @param nonce new at each init, so that nothing from an earlier one is valid
 */
record Address(String endpoint, int mtu, long nonce, String host) {
    byte[] encode() {
        return (endpoint + " " + mtu + " " + nonce + " " + host).getBytes(UTF_8);
    }

    static Address decode(byte[] bytes) {
        String[] parts = new String(bytes, UTF_8).split(" ", 4);
        return new Address(parts[0], Integer.parseInt(parts[1]), Long.parseLong(parts[2]), parts[3]);
    }

    @Override
    public String toString() {
        return host + " (" + endpoint + ")";
    }
}
