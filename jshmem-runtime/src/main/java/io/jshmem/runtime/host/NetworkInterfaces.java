package io.jshmem.runtime.host;

import io.jshmem.ShmemException;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** This host's network addresses. Nothing here asks a name service. */
public final class NetworkInterfaces {
    private NetworkInterfaces() {}

    /** An address of an interface that is up. */
    private record LocalAddress(String nic, InetAddress address, int prefixBits, boolean loopback) {
        @Override
        public String toString() {
            return nic + " " + address.getHostAddress();
        }
    }

    /**
     * Returns the addresses that the setting {@code iface} selects or, if it is unset, all that other hosts might
     * reach. There is at least one, and IPv4 addresses come first.
     *
     * @throws ShmemException if the setting picks none
     */
    public static List<InetAddress> addresses(Settings settings) {
        return required(settings, Setting.IFACE, own());
    }

    /** As {@link #addresses}, for the launcher, whose host need not be on the data network. */
    public static List<InetAddress> forControl(Settings settings) {
        List<LocalAddress> own = own();
        if (settings.isSet(Setting.CONTROL_IFACE)) {
            return required(settings, Setting.CONTROL_IFACE, own);
        }
        List<InetAddress> shared = pick(settings.text(Setting.IFACE), own);
        return shared.isEmpty() ? pick("", own) : shared;
    }

    /** Returns the addresses that one entry of {@code iface} selects, perhaps none. An empty entry selects as if it were unset. */
    public static List<InetAddress> matching(String entry) {
        return pick(entry, own());
    }

    /** Returns the name of the interface with an address of this host, or an empty string. */
    public static String nameOf(InetAddress address) {
        return find(address).map(LocalAddress::nic).orElse("");
    }

    /** Returns a text that is equal for the addresses of one subnet, given an address of this host. */
    public static String subnetOf(InetAddress address) {
        return withPrefixes(List.of(address)).getFirst().subnet();
    }

    /** Adds the prefix lengths to addresses of this host. One that no interface has is a subnet of its own. */
    public static List<HostAddress> withPrefixes(List<InetAddress> addresses) {
        Map<InetAddress, Integer> prefixes = new HashMap<>();
        own().forEach(one -> prefixes.putIfAbsent(one.address, one.prefixBits));
        return addresses.stream()
                .map(ip -> new HostAddress(ip, prefixes.getOrDefault(ip, Byte.SIZE * ip.getAddress().length)))
                .toList();
    }

    private static Optional<LocalAddress> find(InetAddress address) {
        return own().stream().filter(one -> one.address.equals(address)).findFirst();
    }

    private static List<InetAddress> required(Settings settings, Setting setting, List<LocalAddress> own) {
        List<InetAddress> picked = pick(settings.text(setting), own);
        if (picked.isEmpty()) {
            throw new ShmemException(settings.describe(setting) + " matches no interface here; there are " + own);
        }
        return picked;
    }

    /** The first entry of the list that matches anything decides. */
    private static List<InetAddress> pick(String list, List<LocalAddress> own) {
        List<InetAddress> picked = new ArrayList<>();
        String[] entries = list.split(",");
        for (int i = 0; i < entries.length && picked.isEmpty(); i++) {
            String wanted = entries[i].strip();
            for (LocalAddress one : own) {
                if (list.isEmpty() ? !one.loopback : one.nic.equals(wanted) || isIn(one.address, wanted)) {
                    picked.add(one.address);
                }
            }
        }
        picked.sort(Comparator.comparing(address -> !(address instanceof Inet4Address)));
        if (picked.isEmpty()) {
            return list.isEmpty() ? List.of(InetAddress.getLoopbackAddress()) : picked;
        }
        return picked.getFirst().isLoopbackAddress() ? List.of(picked.getFirst()) : picked;
    }

    private static List<LocalAddress> own() {
        List<LocalAddress> own = new ArrayList<>();
        try {
            for (NetworkInterface nic :
                    Collections.list(NetworkInterface.getNetworkInterfaces()).reversed()) {
                for (InterfaceAddress entry : nic.isUp() ? nic.getInterfaceAddresses() : List.<InterfaceAddress>of()) {
                    InetAddress address = entry.getAddress();
                    if (address instanceof Inet4Address || !address.isLinkLocalAddress()) {
                        // An interface's scope means nothing to another host.
                        InetAddress plain =
                                InetAddress.ofLiteral(address.getHostAddress().replaceFirst("%.*", ""));
                        own.add(new LocalAddress(
                                nic.getName(), plain, entry.getNetworkPrefixLength(), nic.isLoopback()));
                    }
                }
            }
        } catch (SocketException e) {
            throw new ShmemException("cannot list this host's network interfaces: " + e, e);
        }
        return own;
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
