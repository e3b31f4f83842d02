package io.jshmem.runtime.network.udp;

import io.aeron.driver.media.PortManager;
import io.aeron.driver.media.UdpChannel;
import io.jshmem.runtime.host.Routes;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Makes Aeron's sending sockets use this PE's address. A channel's parameter {@code interface} would refuse a card without multicast. */
record SourceBinding(InetAddress ip) implements PortManager {
    @Override
    public InetSocketAddress getManagedPort(UdpChannel channel, InetSocketAddress unbound) {
        return Routes.needsBinding(ip, channel.remoteData().getAddress()) ? new InetSocketAddress(ip, 0) : unbound;
    }

    @Override
    public void freeManagedPort(InetSocketAddress bound) {}
}
