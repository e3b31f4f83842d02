package io.jshmem.launcher.remote;

import io.jshmem.ShmemException;
import io.jshmem.runtime.boot.HostName;
import io.jshmem.runtime.control.Interfaces;
import io.jshmem.runtime.job.Host;
import io.jshmem.runtime.job.LocalHost;
import io.jshmem.runtime.job.PeCommand;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A job's hosts, and the addresses at which they can call the launcher. */
public final class Cluster {
    private static final String HERE = "";

    private final List<Host> hosts = new ArrayList<>();
    private final boolean local;
    private final InetAddress listenAddress;

    /** Takes each PE's host, as {@code name} or {@code user@name}. */
    public Cluster(List<String> placement, PeCommand command, Settings settings, AgentCommand agent, String version) {
        Map<String, String> meanings = new HashMap<>();
        Map<String, List<Integer>> shares = new LinkedHashMap<>();
        for (int pe = 0; pe < placement.size(); pe++) {
            String login = meanings.computeIfAbsent(placement.get(pe), name -> isHere(name, agent) ? HERE : name);
            shares.computeIfAbsent(login, _ -> new ArrayList<>()).add(pe);
        }
        if (shares.size() > 1 && settings.is(Setting.TRANSPORT, "shm")) {
            throw new ShmemException(
                    settings.describe(Setting.TRANSPORT) + " cannot join " + shares.size() + " hosts; use auto");
        }
        local = shares.size() == 1 && shares.containsKey(HERE);
        List<InetAddress> addresses =
                local ? List.of(InetAddress.getLoopbackAddress()) : Interfaces.addresses(settings);
        listenAddress = addresses.size() == 1 ? addresses.getFirst() : new InetSocketAddress(0).getAddress();
        RemoteHost.Common common =
                new RemoteHost.Common(agent, version, addresses, command, settings.duration(Setting.CONTROL_TIMEOUT));
        shares.forEach((login, pes) -> hosts.add(
                login.equals(HERE)
                        ? new LocalHost(
                                pes,
                                ClassCache.addTo(command),
                                settings.shmDirectory(),
                                ProcessBuilder.Redirect.INHERIT)
                        : new RemoteHost(login, pes, common)));
    }

    /** Asks no name service. An alias that is not known here costs only an agent. */
    private static boolean isHere(String login, AgentCommand agent) {
        if (login.equalsIgnoreCase("localhost")) {
            return true;
        }
        if (agent.usesSlurm()) {
            // Slurm must start, confine and account for the PEs, on the batch script's own node too.
            return false;
        }
        String own = HostName.local();
        if (login.equalsIgnoreCase(own) || login.equalsIgnoreCase(own.replaceFirst("\\..*", ""))) {
            return true;
        }
        return Interfaces.isOwnAddress(login);
    }

    public List<Host> hosts() {
        return hosts;
    }

    /** Returns whether every PE runs on the launcher's host. */
    public boolean isLocal() {
        return local;
    }

    public InetAddress listenAddress() {
        return listenAddress;
    }
}
