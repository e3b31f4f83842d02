package io.jshmem.runtime.network.udp;

import io.jshmem.ShmemException;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;

/** The sizes that Aeron runs with, in bytes: the settings where given, else what the interface and the kernel allow. */
record AeronBufferSizes(int mtu, int window, int term, int receiveBuffer, int sendBuffer) {
    static final int MIN_MTU = 512;
    private static final int MAX_MTU = 65504;
    private static final int UDP_HEADER = 8;
    static final int TERMS_PER_PEER = 6;

    /** What a PE's terms may take of the 32 MiB that its network has. */
    static final int TERMS_BUDGET = 12 << 20;

    private static final int MIN_TERM = 64 << 10;
    private static final int MAX_TERM = 1 << 20;

    /** When TCP is also used, a UDP stream carries only small messages. */
    static final int TERM_BESIDE_TCP = 128 << 10;

    /** A smaller window can stall: the receiver reports progress only after a quarter of it. */
    static final int DATAGRAMS_PER_WINDOW = 4;

    static AeronBufferSizes probe(Settings settings, InetAddress address, int linkMtu, int term) throws IOException {
        int wanted = within(settings, Setting.UDP_SOCKET_BUFFER, 16 << 10, 1 << 30);
        try (DatagramChannel socket = DatagramChannel.open()) {
            // The kernel silently grants less than requested, and then drops what does not fit.
            socket.setOption(StandardSocketOptions.SO_RCVBUF, wanted);
            socket.setOption(StandardSocketOptions.SO_SNDBUF, wanted);
            return choose(
                    settings,
                    term,
                    linkMtu - EndpointAddress.ipHeader(address) - UDP_HEADER,
                    Math.min(wanted, socket.getOption(StandardSocketOptions.SO_RCVBUF)),
                    Math.min(wanted, socket.getOption(StandardSocketOptions.SO_SNDBUF)));
        }
    }

    /**
     * Returns the length of a term. Unless the user has chosen it, or a window or datagram that needs a longer one, the
     * terms of all peers fit {@link #TERMS_BUDGET}.
     */
    static int term(Settings settings, int peers, boolean besideTcp) {
        if (!settings.isSet(Setting.UDP_TERM)) {
            long fitting = besideTcp ? TERM_BESIDE_TCP : Long.highestOneBit(TERMS_BUDGET / TERMS_PER_PEER / peers);
            if (fitting < MIN_TERM) {
                throw new ShmemException(settings.describe(Setting.TRANSPORT) + " suits at most "
                        + (TERMS_BUDGET / TERMS_PER_PEER / MIN_TERM + 1) + " PEs: with " + peers
                        + " peers a PE's terms would take " + (((long) peers * TERMS_PER_PEER * MIN_TERM) >> 20)
                        + " MiB of shared memory, where " + (TERMS_BUDGET >> 20)
                        + " MiB is the budget. Use auto or net, or accept that by setting udp.term=64k");
            }
            long needed = Math.max(
                    settings.isSet(Setting.UDP_WINDOW) ? 2 * Math.min(MAX_TERM, settings.bytes(Setting.UDP_WINDOW)) : 0,
                    settings.isSet(Setting.UDP_MTU) ? 8 * Math.min(MAX_TERM, settings.bytes(Setting.UDP_MTU)) : 0);
            return (int) Math.min(MAX_TERM, Math.max(fitting, Long.highestOneBit(Math.max(1, 2 * needed - 1))));
        }
        int term = within(settings, Setting.UDP_TERM, MIN_TERM, 1 << 30);
        if (Integer.bitCount(term) != 1) {
            throw new ShmemException(settings.describe(Setting.UDP_TERM) + " must be a power of two");
        }
        return term;
    }

    static AeronBufferSizes choose(Settings settings, int term, int linkPayload, int receiveBuffer, int sendBuffer) {
        int window = settings.isSet(Setting.UDP_WINDOW)
                ? within(
                        settings, Setting.UDP_WINDOW, DATAGRAMS_PER_WINDOW * MIN_MTU, Math.min(term / 2, receiveBuffer))
                : Math.min(term, receiveBuffer) / 2;
        int largest = Math.min(Math.min(MAX_MTU, sendBuffer), Math.min(term / 8, window / DATAGRAMS_PER_WINDOW));
        int mtu = settings.isSet(Setting.UDP_MTU)
                ? within(settings, Setting.UDP_MTU, MIN_MTU, largest)
                : Math.clamp(linkPayload, MIN_MTU, largest);
        return new AeronBufferSizes(mtu & -32, window, term, receiveBuffer, sendBuffer);
    }

    private static int within(Settings settings, Setting setting, int min, int max) {
        long bytes = settings.bytes(setting);
        if (bytes < min || bytes > max) {
            throw new ShmemException(
                    settings.describe(setting) + " must be from " + min + " to " + max + " bytes here. A window"
                            + " holds 4 datagrams or more, and at most half of udp.term and the socket buffer (net.core.rmem_max)");
        }
        return (int) bytes;
    }
}
