package io.jshmem.launcher.remote;

import io.jshmem.ShmemException;
import io.jshmem.launcher.placement.HostList;
import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.host.NetworkInterfaces;
import io.jshmem.runtime.job.bootstrap.ProviderAgreement;
import io.jshmem.runtime.job.launch.JobHost;
import io.jshmem.runtime.job.launch.JvmOptions;
import io.jshmem.runtime.job.launch.LocalHost;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.job.launch.PreflightChecks;
import io.jshmem.runtime.job.launch.StandardStreams;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's hosts, and the address at which the launcher listens for their agents, if they have any. */
public record Cluster(List<JobHost> hosts, Optional<InetAddress> listenAddress) {

    private static final String HERE = "";

    /**
     * Groups the PEs by host. Throws if a setting is wrong for the job, or for the PEs of this host.
     *
     * @param logins each PE's host, as {@code name} or {@code user@name}
     */
    public static Cluster of(
            List<String> logins,
            HostList hostList,
            PeCommandLine command,
            Settings settings,
            AgentCommand agent,
            PathMapping pathMapping) {
        int nPes = logins.size();
        Map<String, String> resolvedLogins = new HashMap<>();
        Map<String, List<Integer>> shares = new LinkedHashMap<>();
        for (int pe = 0; pe < nPes; pe++) {
            String login = resolvedLogins.computeIfAbsent(
                    logins.get(pe),
                    name -> hostList.access(name).sshPort() == 0 && isHere(name, agent.starter()) ? HERE : name);
            shares.computeIfAbsent(login, _ -> new ArrayList<>()).add(pe);
        }
        if (shares.size() > 1 && settings.is(Setting.TRANSPORT, "shm")) {
            throw new ShmemException(
                    settings.describe(Setting.TRANSPORT) + " cannot connect " + shares.size() + " hosts; use auto");
        }
        PreflightChecks.checkJob(settings, nPes);
        boolean local = shares.size() == 1 && shares.containsKey(HERE);
        if (local && !Files.isDirectory(Path.of(command.directory()))) {
            throw new ShmemException("--wdir: there is no directory " + command.directory());
        }
        List<InetAddress> addresses = local ? List.of() : NetworkInterfaces.forControl(settings);
        Optional<InetAddress> listenAddress = local
                ? Optional.empty()
                : Optional.of(addresses.size() == 1 ? addresses.getFirst() : new InetSocketAddress(0).getAddress());
        RemoteHost.Common common = new RemoteHost.Common(
                agent, addresses, pathMapping, settings.duration(Setting.CONTROL_TIMEOUT), new ProviderAgreement());
        List<JobHost> hosts = new ArrayList<>();
        shares.forEach((login, pes) -> {
            String named = logins.get(pes.getFirst());
            String iface = hostList.access(named).iface();
            JvmOptions jvm =
                    iface.isEmpty() ? command.jvm() : command.jvm().with(Map.of(Setting.IFACE.key(), resolved(iface)));
            PeCommandLine own = command.with(jvm, agent.starter().cpusEach(named));
            hosts.add(
                    login.equals(HERE)
                            ? here(pes, nPes, own, iface.isEmpty() ? settings : own.settingsHere(), common.providers())
                            : new RemoteHost(login, pes, own, common));
        });
        return new Cluster(hosts, listenAddress);
    }

    private static JobHost here(
            List<Integer> pes, int nPes, PeCommandLine command, Settings settings, ProviderAgreement providers) {
        PreflightChecks.checkHost(settings, nPes, pes.size());
        providers.add(HostName.local(), FabricPreflight.providers(command, settings, nPes, pes.size()));
        return new LocalHost(pes, ClassCache.addTo(command), settings, StandardStreams.inputOfLocalPe());
    }

    /** A hostfile's {@code ifhn} may be a host name, which the setting does not take. */
    private static String resolved(String iface) {
        try {
            return iface.matches(".*[/:].*|[\\d.]+")
                    ? iface
                    : iface + "," + InetAddress.getByName(iface).getHostAddress();
        } catch (UnknownHostException anInterfacesName) {
            return iface;
        }
    }

    /**
     * Queries the name service only for a name that is likely this host's, since {@code node1.a} and {@code node1.b} may be two
     * hosts. An alias that is not recognized only causes an unnecessary agent.
     */
    private static boolean isHere(String login, RemoteStarter starter) {
        if (login.equalsIgnoreCase("localhost")) {
            return true;
        }
        if (starter.startsHere()) {
            return false;
        }
        String own = HostName.local();
        if (login.equalsIgnoreCase(own) || login.equalsIgnoreCase(shortName(own))) {
            return true;
        }
        boolean likely = shortName(login).equalsIgnoreCase(shortName(own)) || starter.mayRefuseAsOwnHost(login);
        return NetworkInterfaces.isOwnAddress(login) || (likely && resolvesToThisHost(login));
    }

    private static String shortName(String name) {
        return name.replaceFirst("\\..*", "");
    }

    private static boolean resolvesToThisHost(String name) {
        try {
            return Stream.of(InetAddress.getAllByName(name))
                    .anyMatch(address ->
                            address.isLoopbackAddress() || NetworkInterfaces.isOwnAddress(address.getHostAddress()));
        } catch (UnknownHostException knownOnlyToSsh) {
            return false;
        }
    }
}
