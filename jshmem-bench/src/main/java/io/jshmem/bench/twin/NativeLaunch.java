package io.jshmem.bench.twin;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the native launcher is told to use our hosts, PE count and kind of transport.
 *
 * @param arguments what follows the launcher's name, up to the program
 * @param environment variables to set
 * @param transport the transport that this gives; empty where only the user's flags decide
 */
record NativeLaunch(List<String> arguments, Map<String, String> environment, String transport) {
    /** Returns the launch for a launcher of which only {@code -np} is known. */
    static NativeLaunch generic(int pes) {
        return new NativeLaunch(List.of("-np", Integer.toString(pes)), Map.of(), "");
    }

    /**
     * Returns the launch for Open MPI. A variable that the user has set keeps its value.
     *
     * @param hosts the PEs on each host
     * @param ourTransport {@code shm}, {@code udp} or {@code mixed}
     * @param inherited the launcher's environment
     */
    static NativeLaunch openMpi(Map<String, Integer> hosts, String ourTransport, Map<String, String> inherited) {
        int pes = hosts.values().stream().mapToInt(Integer::intValue).sum();
        List<String> arguments = new ArrayList<>(generic(pes).arguments());
        Map<String, String> settings = new LinkedHashMap<>();
        if (hosts.size() == 1) {
            arguments.add("--oversubscribe");
            Stream.of("UCX_NET_DEVICES", "OMPI_MCA_btl_tcp_if_include", "OMPI_MCA_oob_tcp_if_include")
                    .forEach(name -> settings.put(name, "lo"));
        } else {
            arguments.addAll(List.of(
                    "--oversubscribe",
                    "-H",
                    hosts.entrySet().stream()
                            .map(host -> host.getKey() + ":" + host.getValue())
                            .collect(Collectors.joining(","))));
        }
        boolean sharesMemory = !ourTransport.equals("udp");
        boolean usesNetwork = !ourTransport.equals("shm");
        String ucx = (usesNetwork ? "tcp," : "") + (sharesMemory ? "sm," : "") + "self";
        settings.put("UCX_TLS", ucx);
        if (usesNetwork) {
            // Collectives go through Open MPI's own point-to-point layer, which UCX_TLS does not steer.
            settings.put("OMPI_MCA_pml", "ob1");
            settings.put("OMPI_MCA_btl", sharesMemory ? "self,vader,tcp" : "self,tcp");
        }
        settings.replaceAll(inherited::getOrDefault);
        settings.keySet().forEach(name -> arguments.addAll(List.of("-x", name)));
        String chosen = inherited.getOrDefault("UCX_TLS", ucx);
        String transport = !chosen.equals(ucx) ? "UCX_TLS=" + chosen : ourTransport.replace("udp", "tcp");
        return new NativeLaunch(arguments, settings, transport);
    }
}
