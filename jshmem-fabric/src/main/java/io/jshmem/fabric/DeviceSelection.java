package io.jshmem.fabric;

import io.jshmem.ShmemException;
import io.jshmem.fabric.binding.FabricDevice;
import io.jshmem.runtime.host.NetworkInterfaces;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Finds the devices of this host that the settings allow, and picks one for a PE. */
final class DeviceSelection {
    /** The providers that are taken without being named, best first. */
    private static final List<String> AUTOMATIC = List.of("cxi", "efa", "opx", "verbs", "tcp");

    private final CardFiles cards;

    /** Never empty. The best provider comes first, and within each the fastest link. */
    private final List<FabricDevice> allowed;

    /**
     * Applies the settings.
     *
     * @param ownAddress the address that sockets would use, which the provider {@code tcp} takes too unless {@code iface} is set
     * @throws ShmemException if no device is left
     */
    DeviceSelection(List<FabricDevice> devices, Settings settings, CardFiles cards, InetAddress ownAddress) {
        this.cards = cards;
        List<FabricDevice> usable = filter(devices, device -> !isLinkLocal(device));
        List<FabricDevice> offered =
                filter(usable, device -> isOffered(device, settings.text(Setting.FABRIC_PROVIDER)));
        if (offered.isEmpty()) {
            List<String> names =
                    usable.stream().map(FabricDevice::coreProvider).distinct().toList();
            String wanted = settings.isSet(Setting.FABRIC_PROVIDER)
                    ? "no provider '" + settings.text(Setting.FABRIC_PROVIDER) + "' with a device"
                    : "none of the providers " + String.join(", ", AUTOMATIC);
            throw new ShmemException("libfabric has " + wanted + " here; "
                    + (names.isEmpty()
                            ? "it has no other either, so check the variable FI_PROVIDER"
                            : "set fabric.provider to one of " + String.join(", ", names)));
        }
        List<FabricDevice> named = settings.isSet(Setting.IFACE)
                ? named(offered, settings.text(Setting.IFACE))
                : preferOwnAddress(offered, ownAddress);
        this.allowed = prefer(named, device -> !device.linkDown()).stream()
                .sorted(Comparator.comparing((FabricDevice device) -> AUTOMATIC.indexOf(device.coreProvider()))
                        .thenComparing(DeviceSelection::isEmulated)
                        .thenComparing(device -> device.provider().contains(";"))
                        .thenComparing(device -> -device.bitsPerSecond())
                        .thenComparing(device -> !(device.address() instanceof Inet4Address)))
                .toList();
    }

    /** Such an address has a meaning only with an interface of this host. */
    private static boolean isLinkLocal(FabricDevice device) {
        return device.address() instanceof Inet6Address address && address.isLinkLocalAddress();
    }

    /** The layer {@code ofi_rxd} makes datagrams reliable in software, so it comes last and is never taken unasked. */
    private static boolean isEmulated(FabricDevice device) {
        return device.provider().endsWith("ofi_rxd");
    }

    private static boolean isOffered(FabricDevice device, String wanted) {
        return wanted.isEmpty()
                ? AUTOMATIC.contains(device.coreProvider()) && !isEmulated(device)
                : wanted.equalsIgnoreCase(device.coreProvider()) || wanted.equalsIgnoreCase(device.provider());
    }

    /** The first entry of the list that matches anything decides. */
    private List<FabricDevice> named(List<FabricDevice> devices, String list) {
        for (String entry : list.split(",")) {
            String wanted = entry.strip();
            List<InetAddress> addresses = NetworkInterfaces.matching(wanted);
            List<FabricDevice> matches = filter(devices, device -> isNamed(device, wanted, addresses));
            if (!matches.isEmpty()) {
                return matches;
            }
        }
        throw new ShmemException("iface=" + list + " matches no device of libfabric here; there are "
                + devices.stream().map(FabricDevice::toString).distinct().toList());
    }

    /** The provider {@code shm} has no interface, and in libfabric 1.17 {@code opx} has one device for all its cards. */
    private boolean isNamed(FabricDevice device, String wanted, List<InetAddress> addresses) {
        if (device.coreProvider().equals("shm") || wanted.equals(device.name()) || wanted.equals(device.card())) {
            return true;
        }
        return device.address() != null
                ? addresses.contains(device.address())
                : cards.names().stream()
                        .filter(card -> card.equals(device.card()) || card.startsWith(device.card() + "_"))
                        .anyMatch(card -> cards.isNamed(card, wanted));
    }

    /** A provider on the kernel's sockets offers every interface, loopback too. */
    private static List<FabricDevice> preferOwnAddress(List<FabricDevice> devices, InetAddress ownAddress) {
        Predicate<FabricDevice> isOwn = device -> usesSockets(device) && ownAddress.equals(device.address());
        return devices.stream().anyMatch(isOwn) ? filter(devices, isOwn.or(device -> !usesSockets(device))) : devices;
    }

    static boolean usesSockets(FabricDevice device) {
        return List.of("tcp", "net", "udp", "sockets").contains(device.coreProvider());
    }

    /** Returns the providers with their layers, best first. */
    List<String> providers() {
        return allowed.stream().map(FabricDevice::provider).distinct().toList();
    }

    /** Returns the networks that a provider reaches, best first. */
    List<String> networks(String provider) {
        return ofProvider(provider).stream()
                .map(DeviceSelection::network)
                .distinct()
                .toList();
    }

    /** Cards in different subnets may have no path between them. */
    private static String network(FabricDevice device) {
        return device.fabric() + (device.address() == null ? "" : "@" + NetworkInterfaces.subnetOf(device.address()));
    }

    /**
     * Picks among the fastest cards on the job's network one that is near the PE's CPUs. PEs with several such cards take turns.
     *
     * @param onNetwork tells whether a network is the one that the job has chosen
     */
    FabricDevice pick(String provider, Predicate<String> onNetwork, BigInteger cpus, int turn) {
        List<FabricDevice> reachable = prefer(ofProvider(provider), device -> onNetwork.test(network(device)));
        FabricDevice best = reachable.getFirst();
        List<FabricDevice> near = prefer(
                filter(
                        reachable,
                        device -> device.bitsPerSecond() == best.bitsPerSecond()
                                && (device.address() instanceof Inet4Address)
                                        == (best.address() instanceof Inet4Address)),
                device -> cards.isNear(device.card(), cpus));
        List<String> names = near.stream().map(FabricDevice::card).distinct().toList();
        return filter(near, device -> device.card().equals(names.get(turn % names.size())))
                .getFirst();
    }

    private List<FabricDevice> ofProvider(String provider) {
        return filter(allowed, device -> device.provider().equals(provider));
    }

    /** Returns the devices that pass a test, or all if none does. */
    private static List<FabricDevice> prefer(List<FabricDevice> devices, Predicate<FabricDevice> test) {
        return devices.stream().anyMatch(test) ? filter(devices, test) : devices;
    }

    private static List<FabricDevice> filter(List<FabricDevice> devices, Predicate<FabricDevice> test) {
        return devices.stream().filter(test).toList();
    }
}
