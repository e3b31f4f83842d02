package io.jshmem.bench.baseline;

import io.jshmem.bench.result.Results;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One way to start the native library on our hosts, with our PE count.
 *
 * @param label the column of the comparison, which shows the fastest of its launches row by row
 * @param variant what tells this launch from the others of its label
 * @param arguments what follows the launcher's name, up to the program
 * @param environment variables to set
 * @param transport the transport that this gives; empty where only the user's flags decide
 */
record NativeLaunch(
        String label, String variant, List<String> arguments, Map<String, String> environment, String transport) {
    private static final String LABEL = "native";

    /** The first about halves Open MPI's collective times on shared memory, and the others speed up bulk TCP. */
    private static final Map<String, String> TUNING = Collections.unmodifiableMap(new TreeMap<>(
            Map.of("OMPI_MCA_scoll", "basic", "UCX_TCP_TX_SEG_SIZE", "64k", "UCX_TCP_RX_SEG_SIZE", "64k")));

    /** Returns the launch for a launcher of which only {@code -np} is known. */
    static NativeLaunch generic(int pes) {
        return new NativeLaunch(LABEL, "", List.of("-np", Integer.toString(pes)), Map.of(), "");
    }

    /**
     * Returns the launches for Open MPI: as shipped and tuned, on our kind of transport, and on its own choice where that
     * may be a faster fabric. A variable that the user has set keeps its value, and a flag of the user's replaces ours.
     *
     * @param ourTransport the transport of the jshmem job; the native library uses TCP between hosts, unless both can use RDMA
     * @param inherited the launcher's environment
     */
    static List<NativeLaunch> openMpi(
            HostLayout hostLayout, String ourTransport, Map<String, String> inherited, List<String> usersFlags) {
        List<String> arguments = arguments(hostLayout, usersFlags);
        Map<String, String> anyPath = new LinkedHashMap<>();
        HostLayout.Network network = hostLayout.network();
        if (!network.subnet().isEmpty()) {
            Stream.of("OMPI_MCA_btl_tcp_if_include", "OMPI_MCA_oob_tcp_if_include")
                    .forEach(name -> anyPath.put(name, network.subnet()));
        }
        Map<String, String> ourPath = new LinkedHashMap<>(anyPath);
        if (!network.device().isEmpty()) {
            ourPath.put("UCX_NET_DEVICES", network.device());
        }
        boolean sharesMemory =
                !Results.isNetworkOnly(ourTransport, hostLayout.logins().size());
        boolean usesNetwork = !ourTransport.equals("shm");
        String ucx = (usesNetwork ? "tcp," : "") + (sharesMemory ? "sm," : "") + "self";
        ourPath.put("UCX_TLS", ucx);
        if (usesNetwork) {
            // Collectives use Open MPI's own point-to-point layer, which UCX_TLS does not control.
            ourPath.put("OMPI_MCA_pml", "ob1");
            ourPath.put("OMPI_MCA_btl", sharesMemory ? "self,vader,tcp" : "self,tcp");
        }
        String chosen = inherited.getOrDefault("UCX_TLS", ucx);
        String transport =
                !chosen.equals(ucx) ? "UCX_TLS=" + chosen : !sharesMemory ? "tcp" : usesNetwork ? "mixed" : "shm";
        if (!hostLayout.hasRdmaDevice() || hostLayout.logins().size() == 1 || inherited.containsKey("UCX_TLS")) {
            return variants(LABEL, arguments, ourPath, transport, inherited);
        }
        if (ourTransport.equals("fabric")) {
            return variants(LABEL, arguments, anyPath, "its own choice", inherited);
        }
        return Stream.concat(
                        variants(LABEL + " on TCP", arguments, ourPath, transport, inherited).stream(),
                        variants(LABEL + " on its own path", arguments, anyPath, "its own choice", inherited).stream())
                .toList();
    }

    private static List<String> arguments(HostLayout hostLayout, List<String> usersFlags) {
        List<String> arguments =
                new ArrayList<>(generic(hostLayout.order().size()).arguments());
        arguments.add("--oversubscribe");
        if (hostLayout.logins().size() == 1) {
            return arguments;
        }
        arguments.add("-H");
        arguments.add(hostLayout.hostList());
        if (!usersFlags.contains("--bind-to")) {
            // The PEs of jshmem are not bound either. Hosts that are containers on one machine would all take its first
            // core.
            arguments.addAll(List.of("--bind-to", "none"));
        }
        if (!hostLayout.agent().isEmpty() && !usersFlags.contains("plm_rsh_agent")) {
            arguments.addAll(List.of("--mca", "plm_rsh_agent", hostLayout.agent()));
        }
        if (!usersFlags.contains("plm_rsh_no_tree_spawn")) {
            // The jshmem job has shown only that this host can reach the others, not that they can reach each other.
            arguments.addAll(List.of("--mca", "plm_rsh_no_tree_spawn", "1"));
        }
        return arguments;
    }

    private static List<NativeLaunch> variants(
            String label,
            List<String> arguments,
            Map<String, String> path,
            String transport,
            Map<String, String> inherited) {
        List<NativeLaunch> launches = new ArrayList<>();
        Map<String, String> settings = new LinkedHashMap<>(path);
        for (String variant : List.of("as shipped", "tuned")) {
            TUNING.forEach((name, value) -> {
                if (variant.equals("tuned") || inherited.containsKey(name)) {
                    settings.put(name, value);
                }
            });
            settings.replaceAll(inherited::getOrDefault);
            if (launches.isEmpty() || !launches.getFirst().environment.equals(settings)) {
                List<String> all = new ArrayList<>(arguments);
                settings.keySet().forEach(name -> all.addAll(List.of("-x", name)));
                launches.add(new NativeLaunch(label, variant, all, new LinkedHashMap<>(settings), transport));
            }
        }
        return launches;
    }
}
