package io.jshmem.runtime.host;

import java.math.BigInteger;
import java.net.InetAddress;

/** An address of an interface, with the length of its subnet's prefix. */
public record HostAddress(InetAddress ip, int prefixBits) {
    /** Reads the form of {@link #toString}, such as {@code 10.1.2.3/24}. */
    public static HostAddress parse(String text) {
        int slash = text.indexOf('/');
        return new HostAddress(
                InetAddress.ofLiteral(text.substring(0, slash)), Integer.parseInt(text.substring(slash + 1)));
    }

    /** Returns a text that is equal for the addresses of one subnet. */
    public String subnet() {
        byte[] bytes = ip.getAddress();
        return new BigInteger(1, bytes)
                        .shiftRight(8 * bytes.length - prefixBits)
                        .toString(16) + "/" + prefixBits;
    }

    /** Leaves out the scope of an IPv6 address, which names an interface of this host only. */
    @Override
    public String toString() {
        return ip.getHostAddress().replaceFirst("%.*", "") + "/" + prefixBits;
    }
}
