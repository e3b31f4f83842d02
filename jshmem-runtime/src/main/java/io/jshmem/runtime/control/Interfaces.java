package io.jshmem.runtime.control;

import io.jshmem.ShmemException;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** This host's network addresses. Nothing here asks a name service. */
public final class Interfaces {
    private Interfaces() {}

    /**
     * Returns the addresses that the setting {@code iface} picks, or without it all that other hosts might reach. IPv4
     * comes first, and there is at least one.
     *
     * @throws ShmemException if the setting picks none
     */
    public static List<InetAddress> addresses(Settings settings) {
        String wanted = settings.text(Setting.IFACE);
        List<InetAddress> picked = new ArrayList<>();
        List<String> all = new ArrayList<>();
        try {
            for (NetworkInterface card :
                    Collections.list(NetworkInterface.getNetworkInterfaces()).reversed()) {
                for (InetAddress address : card.isUp() ? card.inetAddresses().toList() : List.<InetAddress>of()) {
                    if (address instanceof Inet4Address || !address.isLinkLocalAddress()) {
                        // An interface's scope means nothing to another host.
                        InetAddress plain =
                                InetAddress.ofLiteral(address.getHostAddress().replaceFirst("%.*", ""));
                        all.add(card.getName() + " " + plain.getHostAddress());
                        if (wanted.isEmpty()
                                ? !card.isLoopback()
                                : card.getName().equals(wanted) || isIn(plain, wanted)) {
                            picked.add(plain);
                        }
                    }
                }
            }
        } catch (SocketException e) {
            throw new ShmemException("cannot list this host's network interfaces: " + e, e);
        }
        if (picked.isEmpty() && !wanted.isEmpty()) {
            throw new ShmemException(settings.describe(Setting.IFACE) + " matches no interface here; there are " + all);
        }
        picked.sort(Comparator.comparing(address -> !(address instanceof Inet4Address)));
        if (picked.isEmpty() || picked.getFirst().isLoopbackAddress()) {
            return List.of(picked.isEmpty() ? InetAddress.getLoopbackAddress() : picked.getFirst());
        }
        return picked;
    }

    private static boolean isIn(InetAddress address, String subnet) {
        String[] parts = subnet.split("/", 2);
        try {
            byte[] base = InetAddress.ofLiteral(parts[0]).getAddress();
            int hostBits = parts.length == 1 ? 0 : 8 * base.length - Integer.parseUnsignedInt(parts[1]);
            return base.length == address.getAddress().length
                    && new BigInteger(1, base)
                                    .xor(new BigInteger(1, address.getAddress()))
                                    .bitLength()
                            <= hostBits;
        } catch (IllegalArgumentException aName) {
            return false;
        }
    }

    /** Returns whether a text is the literal address of one of this host's interfaces. */
    public static boolean isOwnAddress(String text) {
        try {
            return NetworkInterface.getByInetAddress(InetAddress.ofLiteral(text)) != null;
        } catch (IllegalArgumentException | SocketException aName) {
            return false;
        }
    }
}
