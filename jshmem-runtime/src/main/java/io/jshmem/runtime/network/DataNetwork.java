package io.jshmem.runtime.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.HostAddress;
import io.jshmem.runtime.host.NetworkInterfaces;
import io.jshmem.runtime.host.Routes;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.network.stream.PortRange;
import io.jshmem.runtime.network.stream.StreamTransport;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each PE's address on the data network. A PE prefers the address that {@code iface} names, or that reaches the launcher. If
 * those lie in different subnets, the job takes a subnet that connects all hosts. Without one it relies on routers.
 */
public final class DataNetwork {
    /** So many addresses fit in an exchange's value. */
    private static final int MAX_OFFERED = 20;

    /** A subnet that does not connect the hosts may cost a connection's time-out. */
    private static final int MAX_PROBED = 4;

    private static final int PROBE_TIMEOUT_MS = (int) (StreamTransport.CONNECT_TIMEOUT_NS / 1_000_000);

    private final Settings settings;
    private final Bootstrap bootstrap;
    private final List<String> hostOfPe;
    private final int myPe;

    /** The first PE of each host, which probes for that host. */
    private final List<Integer> leaders;

    private DataNetwork(Settings settings, Bootstrap bootstrap, List<String> hostOfPe) {
        this.settings = settings;
        this.bootstrap = bootstrap;
        this.hostOfPe = hostOfPe;
        this.myPe = bootstrap.identity().myPe();
        Map<String, Integer> first = new LinkedHashMap<>();
        for (int pe = 0; pe < hostOfPe.size(); pe++) {
            first.putIfAbsent(hostOfPe.get(pe), pe);
        }
        this.leaders = List.copyOf(first.values());
    }

    /**
     * Returns this PE's address. In a job of several hosts, all PEs call it together.
     *
     * @throws ShmemException if two hosts have no route between them
     */
    public static InetAddress choose(Settings settings, Bootstrap bootstrap, List<String> hostOfPe) {
        try {
            return new DataNetwork(settings, bootstrap, hostOfPe).choose();
        } catch (IOException e) {
            throw new ShmemException("cannot check the routes to the other hosts: " + e, e);
        }
    }

    private InetAddress choose() throws IOException {
        // With libfabric, iface may name a card that is no interface.
        boolean named = settings.isSet(Setting.IFACE) && !settings.usesFabric();
        List<InetAddress> own = new ArrayList<>(
                named
                        ? NetworkInterfaces.addresses(settings)
                        : List.of(bootstrap.identity().address()));
        if (leaders.size() == 1) {
            return own.getFirst();
        }
        if (!named) {
            own.addAll(NetworkInterfaces.matching(""));
        }
        List<List<HostAddress>> offers = exchangeOffers(own);
        List<HostAddress> preferred = offers.stream().map(List::getFirst).toList();
        if (preferred.stream().map(HostAddress::subnet).distinct().count() == 1) {
            return own.getFirst();
        }
        List<List<HostAddress>> shared = sharedSubnets(offers, hostOfPe);
        for (List<HostAddress> subnet : shared.subList(0, Math.min(MAX_PROBED, shared.size()))) {
            if (connectsAllHosts(subnet)) {
                return subnet.get(myPe).ip();
            }
        }
        List<String> unrouted = exchange(leaders.contains(myPe) ? firstWithoutRoute(preferred) : "");
        for (int pe : leaders) {
            if (unrouted.get(pe).isEmpty()) {
                continue;
            }
            if (!shared.isEmpty()) {
                // A firewall may have stopped the probe, which uses TCP, and there is no other way.
                return shared.getFirst().get(myPe).ip();
            }
            // Other fabrics need IP only to wake a sleeping PE, which also wakes by itself.
            if (!settings.usesFabric() || settings.is(Setting.FABRIC_PROVIDER, "tcp")) {
                throw noNetwork(pe, Integer.parseInt(unrouted.get(pe)), offers);
            }
        }
        return own.getFirst();
    }

    private ShmemException noNetwork(int from, int to, List<List<HostAddress>> offers) {
        return new ShmemException("the hosts share no network"
                + (settings.isSet(Setting.IFACE) ? " with " + settings.describe(Setting.IFACE) : "") + ": "
                + hostOfPe.get(from) + " has " + offers.get(from) + ", and no route to " + hostOfPe.get(to) + " at "
                + offers.get(to).getFirst().ip().getHostAddress()
                + ". Each host needs one address that all others reach; add routes, or a network that joins them all");
    }

    private List<List<HostAddress>> exchangeOffers(List<InetAddress> own) {
        String offer = NetworkInterfaces.withPrefixes(own).stream()
                .map(HostAddress::toString)
                .distinct()
                .limit(MAX_OFFERED)
                .collect(Collectors.joining(" "));
        Map<String, List<HostAddress>> parsed = new HashMap<>();
        return exchange(offer).stream()
                .map(line -> parsed.computeIfAbsent(
                        line,
                        _ -> Stream.of(line.split(" ")).map(HostAddress::parse).toList()))
                .toList();
    }

    /**
     * Returns each PE's address in each subnet that all have, in PE 0's order. A subnet in which two hosts have the same address, as
     * that of a container bridge, is not one network.
     */
    static List<List<HostAddress>> sharedSubnets(List<List<HostAddress>> offers, List<String> hostOfPe) {
        List<List<HostAddress>> shared = new ArrayList<>();
        for (String subnet :
                offers.getFirst().stream().map(HostAddress::subnet).distinct().toList()) {
            List<HostAddress> members = new ArrayList<>();
            Map<HostAddress, String> owners = new HashMap<>();
            for (int pe = 0; pe < offers.size() && members.size() == pe; pe++) {
                String host = hostOfPe.get(pe);
                offers.get(pe).stream()
                        .filter(address -> address.subnet().equals(subnet))
                        .findFirst()
                        .filter(address -> host.equals(owners.computeIfAbsent(address, _ -> host)))
                        .ifPresent(members::add);
            }
            if (members.size() == offers.size()) {
                shared.add(members);
            }
        }
        return shared;
    }

    /** Each host connects to the next. Equal subnets prove nothing: virtual machines have them behind separate gateways. */
    private boolean connectsAllHosts(List<HostAddress> subnet) throws IOException {
        int place = leaders.indexOf(myPe);
        InetAddress ip = subnet.get(myPe).ip();
        try (ServerSocket listener = place < 0 ? null : listen(ip)) {
            List<String> ports = exchange(listener == null ? "" : Integer.toString(listener.getLocalPort()));
            int next = leaders.get((place + 1) % leaders.size());
            boolean reached = place < 0 || reaches(ip, subnet.get(next).ip(), ports.get(next));
            return !exchange(Boolean.toString(reached)).contains("false");
        }
    }

    private @Nullable ServerSocket listen(InetAddress ip) {
        try {
            return PortRange.bind(settings, "TCP", ip, myPe, port -> new ServerSocket(port, 1, ip));
        } catch (IOException unusable) {
            return null;
        }
    }

    private static boolean reaches(InetAddress own, InetAddress peer, String port) {
        if (port.isEmpty()) {
            return false;
        }
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.bind(new InetSocketAddress(own, 0));
            socket.connect(new InetSocketAddress(peer, Integer.parseInt(port)), PROBE_TIMEOUT_MS);
            return true;
        } catch (IOException unreachable) {
            return false;
        }
    }

    /** Returns the number of a PE to which this host has no route, or an empty string. */
    private String firstWithoutRoute(List<HostAddress> addresses) throws IOException {
        for (int pe : leaders) {
            if (!Routes.exists(addresses.get(myPe).ip(), addresses.get(pe).ip())) {
                return Integer.toString(pe);
            }
        }
        return "";
    }

    private List<String> exchange(String value) {
        return bootstrap.exchange(value.getBytes(US_ASCII)).stream()
                .map(bytes -> new String(bytes, US_ASCII))
                .toList();
    }
}
