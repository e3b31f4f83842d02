package io.jshmem.bench.harness;

import io.jshmem.Shmem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Names the hosts as the user did. The library calls the launcher's own host by its host name instead. */
public final class HostNames {
    /** The system property in which {@code jshmemrun} lists the hosts that it was given, in the order of their first PEs. */
    public static final String LOGINS = "jshmemrun.logins";

    private HostNames() {}

    /** Returns each PE's host. */
    public static List<String> ofPes(Shmem shmem) {
        List<String> hostOfPe =
                IntStream.range(0, shmem.nPes()).mapToObj(shmem::hostName).toList();
        List<String> hosts = hostOfPe.stream().distinct().toList();
        List<String> logins = logins(hosts);
        Map<String, String> typed = new HashMap<>();
        for (int host = 0; host < hosts.size(); host++) {
            typed.put(hosts.get(host), logins.get(host).replaceFirst(".*@", ""));
        }
        return hostOfPe.stream().map(typed::get).toList();
    }

    /** Returns the job's hosts as {@code name} or {@code user@name}. */
    public static List<String> logins(List<String> hosts) {
        List<String> given = List.of(System.getProperty(LOGINS, "").split(" "));
        List<String> logins = new ArrayList<>(hosts);
        // Two logins may have led to one host.
        for (int host = 0; given.size() == hosts.size() && host < given.size(); host++) {
            // The launcher's own host may be another than this one.
            if (!given.get(host).matches("(.*@)?(|localhost|127\\..*|\\[?::1]?)")) {
                logins.set(host, given.get(host));
            }
        }
        return logins;
    }
}
