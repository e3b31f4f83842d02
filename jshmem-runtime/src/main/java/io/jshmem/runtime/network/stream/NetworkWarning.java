package io.jshmem.runtime.network.stream;

/** A network fault that the job works around, and reports to the user once. The ordinal goes on the wire. */
public enum NetworkWarning {
    NO_TCP("TCP does not get through between %s and %s, so UDP carries everything, and large transfers are slow."
            + " Open the firewall for TCP on the ports of udp.ports"),
    NO_UDP("UDP does not get through between %s and %s, so TCP carries everything."
            + " Open the firewall for UDP on the ports of udp.ports, or use --transport tcp"),
    SMALL_PATH_MTU(
            "the path between %s and %s has a smaller MTU than their interfaces and drops TCP's full packets, so UDP"
                    + " carries everything, and large transfers are slow. Give the interfaces the path's MTU");

    private final String text;

    NetworkWarning(String text) {
        this.text = text;
    }

    public String between(String host, String otherHost) {
        return text.formatted(host, otherHost);
    }
}
