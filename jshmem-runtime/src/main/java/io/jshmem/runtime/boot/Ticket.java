package io.jshmem.runtime.boot;

import io.jshmem.runtime.settings.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * What the launcher tells a PE about itself. It travels in a system property, which a PE's own child processes do not
 * inherit. The secret travels in the environment, which other users cannot read.
 *
 * @param hub where it calls the launcher, or its host's agent
 * @param address the one of its host that other hosts can reach
 */
public record Ticket(int pe, int nPes, InetSocketAddress hub, InetAddress address, String hostName) {
    public static final String PROPERTY = Settings.TICKET_PROPERTY;
    public static final String SECRET_VARIABLE = "JSHMEMRUN_SECRET";

    static Ticket parse(String text) {
        String[] parts = text.split(",", 6);
        InetSocketAddress hub = new InetSocketAddress(InetAddress.ofLiteral(parts[2]), Integer.parseInt(parts[3]));
        return new Ticket(
                Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), hub, InetAddress.ofLiteral(parts[4]), parts[5]);
    }

    public String jvmOption() {
        return "-D" + PROPERTY + "=" + pe + "," + nPes + "," + hub.getAddress().getHostAddress() + "," + hub.getPort()
                + "," + address.getHostAddress() + "," + hostName;
    }
}
