package io.jshmem.bench.baseline;

import io.jshmem.bench.harness.HostNames;
import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.harness.RdmaDevices;
import java.io.IOException;
import java.math.BigInteger;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where our job ran, as the native launcher needs to know it.
 *
 * @param logins each host as the user named it, PE 0's first
 * @param pes each host's PEs; the native job numbers them in this order
 * @param agent the remote shell that the user gave, or empty
 * @param network the network between the hosts
 * @param hasRdmaDevice whether this host has InfiniBand or another RDMA device
 */
public record HostLayout(
        List<String> logins, List<List<Integer>> pes, String agent, Network network, boolean hasRdmaDevice) {
    /**
     * By default, Open MPI also tries interfaces that reach no other host, such as a container bridge. A part is empty where it
     * is not known or not needed.
     *
     * @param subnet a subnet, which holds on every host, or else an interface's name
     * @param device an interface's name, for UCX, which takes no subnet
     */
    public record Network(String subnet, String device) {
        static final Network UNKNOWN = new Network("", "");
        static final Network LOOPBACK = new Network("lo", "lo");
    }

    /** The system properties in which {@code jshmemrun} tells the PEs of {@code bench} what it was given. */
    public static final String AGENT = "jshmemrun.agent";

    public static final String IFACE = "jshmemrun.iface";

    private static final int DISCARD_PORT = 9;

    /** Describes the job that this JVM was PE 0 of. */
    public static HostLayout of(List<String> hostOfPe) {
        var hosts = Pairing.pesByHost(hostOfPe);
        List<String> logins = HostNames.logins(List.copyOf(hosts.keySet()));
        return new HostLayout(
                logins,
                List.copyOf(hosts.values()),
                System.getProperty(AGENT, ""),
                logins.size() == 1 ? Network.LOOPBACK : network(System.getProperty(IFACE, ""), logins.get(1)),
                RdmaDevices.existHere());
    }

    /** Returns the hosts with their PE counts, as the value of a launcher's {@code -H}. */
    String hostList() {
        return IntStream.range(0, logins.size())
                .mapToObj(host -> logins.get(host) + ":" + pes.get(host).size())
                .collect(Collectors.joining(","));
    }

    /** Returns our PE numbers in the order of the native job's. */
    List<Integer> order() {
        return pes.stream().flatMap(List::stream).toList();
    }

    static Network network(String iface, String otherHost) {
        if (iface.contains(",")) {
            // Open MPI takes a list too. UCX takes only names, and ignores those that a host lacks.
            return new Network(iface, iface.contains("/") ? "" : iface);
        }
        if (!iface.isEmpty() && !iface.contains("/")) {
            return new Network(iface, iface);
        }
        try {
            NetworkInterface device = (iface.isEmpty() ? towards(otherHost) : within(iface)).orElseThrow();
            // Hosts may have different names for it, so the name is given only where there is a wrong one to choose.
            return new Network(iface.isEmpty() ? subnetOf(device) : iface, hasOthers(device) ? device.getName() : "");
        } catch (IOException | RuntimeException unknown) {
            // The name may be one that only the launch agent knows.
            return Network.UNKNOWN;
        }
    }

    private static boolean hasOthers(NetworkInterface device) throws IOException {
        for (NetworkInterface other : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (!other.equals(device)
                    && !other.isLoopback()
                    && other.inetAddresses().anyMatch(Inet4Address.class::isInstance)) {
                return true;
            }
        }
        return false;
    }

    private static String subnetOf(NetworkInterface device) throws IOException {
        for (InterfaceAddress own : device.getInterfaceAddresses()) {
            if (own.getAddress() instanceof Inet4Address address) {
                int mask = (int) (-1L << (Integer.SIZE - own.getNetworkPrefixLength()));
                ByteBuffer first = ByteBuffer.wrap(address.getAddress());
                return InetAddress.getByAddress(
                                        first.putInt(0, first.getInt(0) & mask).array())
                                .getHostAddress() + "/" + own.getNetworkPrefixLength();
            }
        }
        return device.getName();
    }

    /** Asks the routing table, and sends nothing. */
    private static Optional<NetworkInterface> towards(String login) throws IOException {
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.connect(InetAddress.getByName(login.replaceFirst(".*@", "")), DISCARD_PORT);
            return Optional.ofNullable(NetworkInterface.getByInetAddress(socket.getLocalAddress()));
        }
    }

    private static Optional<NetworkInterface> within(String subnet) throws IOException {
        byte[] network = InetAddress.ofLiteral(subnet.split("/")[0]).getAddress();
        int hostBits = network.length * Byte.SIZE - Integer.parseInt(subnet.split("/")[1]);
        return NetworkInterface.networkInterfaces()
                .filter(device -> device.inetAddresses()
                        .map(InetAddress::getAddress)
                        .anyMatch(address -> address.length == network.length
                                && new BigInteger(1, address)
                                                .xor(new BigInteger(1, network))
                                                .bitLength()
                                        <= hostBits))
                .findFirst();
    }
}
