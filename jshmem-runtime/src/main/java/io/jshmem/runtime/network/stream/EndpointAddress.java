package io.jshmem.runtime.network.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.Inet4Address;
import java.net.InetAddress;

/**
 * What a PE publishes about its end of the network.
 *
 * @param udpPort 0 if it does not use UDP; likewise {@code tcpPort}
 * @param datagram the largest datagram that it takes
 * @param mtu the MTU of its interface
 * @param nonce new at each init, so that nothing from an earlier one is valid
 * @param fabricName the name of its libfabric endpoint, in hexadecimal; empty on sockets
 */
public record EndpointAddress(
        InetAddress ip, int udpPort, int tcpPort, int datagram, int mtu, long nonce, String fabricName, String host) {
    public byte[] encode() {
        // The scope of an IPv6 address names an interface of this host only.
        String number = ip.getHostAddress().replaceFirst("%.*", "");
        return (number + " " + udpPort + " " + tcpPort + " " + datagram + " " + mtu + " " + nonce + " " + fabricName
                        + " " + host)
                .getBytes(UTF_8);
    }

    public static EndpointAddress decode(byte[] bytes) {
        String[] parts = new String(bytes, UTF_8).split(" ", 8);
        return new EndpointAddress(
                InetAddress.ofLiteral(parts[0]),
                Integer.parseInt(parts[1]),
                Integer.parseInt(parts[2]),
                Integer.parseInt(parts[3]),
                Integer.parseInt(parts[4]),
                Long.parseLong(parts[5]),
                parts[6],
                parts[7]);
    }

    public static String endpoint(InetAddress ip, int port) {
        return (ip instanceof Inet4Address ? ip.getHostAddress() : "[" + ip.getHostAddress() + "]") + ":" + port;
    }

    /** Returns the size of the IP header of its packets. */
    public static int ipHeader(InetAddress ip) {
        return ip instanceof Inet4Address ? 20 : 40;
    }

    @Override
    public String toString() {
        if (!fabricName.isEmpty()) {
            return host;
        }
        return host + " (" + endpoint(ip, udpPort != 0 ? udpPort : tcpPort)
                + (udpPort != 0 && tcpPort != 0 && tcpPort != udpPort ? ", TCP port " + tcpPort : "") + ")";
    }
}
