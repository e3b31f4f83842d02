package io.jshmem.runtime.network.stream;

import io.jshmem.ShmemException;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;

/** The ports that a PE may listen on, for UDP and TCP alike: those of {@code udp.ports}, or any. */
public final class PortRange {
    /** Listens on a port, where 0 means any. Throws {@link BindException} if it is taken. */
    public interface Binder<T> {
        T bind(int port) throws IOException;
    }

    private PortRange() {}

    /** Throws unless the range is valid and has a port for each PE of the host. */
    public static void check(Settings settings, int pes) {
        int[] range = range(settings);
        if (range[0] > 0 && range[1] < pes) {
            throw new ShmemException(settings.describe(Setting.UDP_PORTS)
                    + " is too narrow: a host needs one port for each of its PEs, and this one has " + pes);
        }
    }

    /** Returns the first port, and their number. */
    private static int[] range(Settings settings) {
        String[] ends = (settings.isSet(Setting.UDP_PORTS) ? settings.text(Setting.UDP_PORTS) : "0-0").split("-");
        int first = Integer.parseInt(ends[0]);
        int ports = Integer.parseInt(ends[1]) - first + 1;
        if (ports < 1 || first + ports > 65536) {
            throw new ShmemException(settings.describe(Setting.UDP_PORTS) + " must be a rising range within 1-65535");
        }
        return new int[] {first, ports};
    }

    /** Binds the first free port, and returns the result. PEs start at different ports of the range, so that few collide. */
    public static <T> T bind(Settings settings, String protocol, InetAddress ip, int myPe, Binder<T> binder)
            throws IOException {
        int[] range = range(settings);
        int first = range[0];
        int ports = range[1];
        String problem = "";
        for (int tried = 0; tried < ports; tried++) {
            try {
                return binder.bind(first + (myPe + tried) % ports);
            } catch (BindException taken) {
                problem = taken.getMessage();
            }
        }
        throw new BindException("PE " + myPe + " finds no free " + protocol + " port on " + ip.getHostAddress()
                + " with " + settings.describe(Setting.UDP_PORTS) + "; a host needs one for each of its PEs: "
                + problem);
    }
}
