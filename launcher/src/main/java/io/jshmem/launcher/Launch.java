package io.jshmem.launcher;

import io.jshmem.ShmemException;
import io.jshmem.bench.BenchMain;
import io.jshmem.bench.twin.Site;
import io.jshmem.launcher.placement.HostList;
import io.jshmem.launcher.placement.Hostfile;
import io.jshmem.launcher.placement.Placement;
import io.jshmem.launcher.placement.SlurmAllocation;
import io.jshmem.launcher.remote.AgentCommand;
import io.jshmem.launcher.remote.Cluster;
import io.jshmem.runtime.control.Hub;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.job.Binding;
import io.jshmem.runtime.job.Job;
import io.jshmem.runtime.job.JvmOptions;
import io.jshmem.runtime.job.MergedOutput;
import io.jshmem.runtime.job.Outcome;
import io.jshmem.runtime.job.Output;
import io.jshmem.runtime.job.PeCommand;
import io.jshmem.runtime.job.PeGroup;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns options into a job and runs it. All that can be checked is checked before a process starts. */
final class Launch {
    private static final String TERMINAL = "jshmemrun.terminal";
    private static final String WEEK_IN_SECONDS = "604800";
    private static final int DESCRIPTORS_TO_READ = 8;
    private static final int MAX_PORT = 65_535;
    private static final int SHUTDOWN_LIMIT_SECONDS = 5;

    private final Options options;
    private final Installation installation;
    private final Map<String, String> environment;
    private final Map<String, String> exported = new HashMap<>();
    private final Map<String, String> flags = new HashMap<>();
    private final Settings settings;

    Launch(Options options, Installation installation, Map<String, String> ownEnvironment) {
        this.options = options;
        this.installation = installation;
        this.environment = new HashMap<>(ownEnvironment);
        if (!ProcessLimits.allowsDescriptors(DESCRIPTORS_TO_READ)) {
            requireDescriptors(
                    Collections.nCopies(Math.clamp(Objects.requireNonNullElse(options.nPes, 1), 1, Hub.MAX_PES), ""));
        }
        export();
        readFlags();
        this.settings = JvmOptions.settingsOf(jvmOptions(List.of(), Map.of()), environment, flags, "the command line");
    }

    Settings settings() {
        return settings;
    }

    private void export() {
        environment.forEach((name, value) -> {
            if (name.matches("(SHMEM|JSHMEM|SMA)_.*")) {
                exported.put(name, value);
            }
        });
        for (String export : options.exports) {
            String[] parts = export.split("=", 2);
            String value = parts.length == 2 ? parts[1] : environment.get(parts[0]);
            if (value == null || parts[0].isEmpty()) {
                throw new ShmemException("-x " + export + " names no variable that is set; write -x NAME=value");
            }
            exported.put(parts[0], value);
        }
        // An agent starts in another folder, and so may the PEs.
        exported.computeIfPresent(
                Setting.CONFIG.variable(),
                (_, file) ->
                        file.isBlank() ? file : Path.of(file).toAbsolutePath().toString());
        environment.putAll(exported);
    }

    private void readFlags() {
        for (String option : options.jvmOptions) {
            // The JVM would take a bare word for the main class.
            if (!option.startsWith("-") && !option.startsWith("@")) {
                throw new ShmemException(
                        "-J" + option + " is not a JVM option; write one word, as in -J-Xmx2g or -J--add-modules=NAME");
            }
        }
        flag(Setting.HEAP_SIZE, options.heap);
        flag(Setting.TRANSPORT, options.transport);
        flag(Setting.IFACE, options.iface);
        flag(Setting.UDP_PORTS, options.udpPorts);
        flag(Setting.CHECK, options.check ? "true" : null);
        flag(Setting.STATS, options.stats ? "true" : null);
        if (options.debugPort != null) {
            // A PE at a breakpoint looks dead to its peers.
            flag(Setting.UDP_TIMEOUT, WEEK_IN_SECONDS);
            flag(Setting.CONTROL_TIMEOUT, WEEK_IN_SECONDS);
        }
    }

    private void flag(Setting setting, @Nullable String value) {
        if (value != null) {
            flags.put(setting.key(), value);
        }
    }

    private List<String> jvmOptions(List<String> programsOwn, Map<String, String> overrides) {
        List<String> defaults = new ArrayList<>();
        if (environment.getOrDefault(Setting.CONFIG.variable(), "").isBlank()
                && Files.exists(installation.settingsFile())) {
            defaults.add("-D" + Setting.CONFIG.property() + "=" + installation.settingsFile());
        }
        if (Boolean.getBoolean(TERMINAL)) {
            defaults.add("-D" + TERMINAL + "=true");
        }
        defaults.addAll(installation.jvmOptions());
        defaults.addAll(programsOwn);
        return JvmOptions.combine(defaults, options.jvmOptions, overrides, environment);
    }

    /** Returns the exit status. */
    int run() {
        Optional<SlurmAllocation> allocation = SlurmAllocation.find(environment);
        List<String> placement = new Placement(options.nPes, options.perHost, options.mapBy).place(slots(allocation));
        Optional<Duration> timeout = timeout();
        Binding binding = binding();
        int debugPort = port("--debug-port", options.debugPort, placement.size());
        int controlPort = port("--control-port", options.controlPort == 0 ? null : options.controlPort, 1);
        if (options.dryRun) {
            StringBuilder lines = new StringBuilder();
            for (int pe = 0; pe < placement.size(); pe++) {
                lines.append("PE " + pe + " " + HostList.withoutUser(placement.get(pe)) + "\n");
            }
            System.out.print(lines);
            return 0;
        }
        requireDescriptors(placement);
        boolean bench = options.command().equals("bench");
        OptionalInt answered = bench
                ? BenchMain.precheck(
                        options.rest().toArray(String[]::new),
                        placement.stream().map(HostList::withoutUser).toList())
                : OptionalInt.empty();
        if (answered.isPresent()) {
            return answered.getAsInt();
        }
        Program program = Program.of(options, installation);
        AgentCommand agent = new AgentCommand(installation.script(), options.launchAgent, allocation, environment);
        List<String> ownOptions = new ArrayList<>(program.jvmOptions());
        if (bench) {
            ownOptions.addAll(forNativeLauncher(placement, agent));
        }
        PeCommand command = new PeCommand(
                jvmOptions(ownOptions, flags),
                program.classPath(),
                program.compiled(),
                program.mainClass(),
                program.args(),
                exported,
                options.directory.toAbsolutePath().toString(),
                binding,
                debugPort,
                Boolean.getBoolean(TERMINAL) || placement.size() == 1);
        Cluster cluster = new Cluster(placement, command, settings, agent, installation.version());
        if (cluster.isLocal() && !Files.isDirectory(Path.of(command.directory()))) {
            throw new ShmemException("--wdir: there is no folder " + options.directory);
        }
        return runJob(cluster, new InetSocketAddress(cluster.listenAddress(), controlPort), timeout);
    }

    /** Returns the JVM options that let {@code bench --native} start its job as this one is started. */
    private List<String> forNativeLauncher(List<String> placement, AgentCommand agent) {
        return List.of(
                "-D" + Site.LOGINS + "=" + String.join(" ", new LinkedHashSet<>(placement)),
                "-D" + Site.AGENT + "=" + (options.launchAgent == null ? "" : agent.remoteShell()),
                "-D" + Site.IFACE + "=" + (settings.isSet(Setting.IFACE) ? settings.text(Setting.IFACE) : ""));
    }

    /** A host costs what a PE does. PEs of this host among others are counted when they start. */
    private void requireDescriptors(List<String> placement) {
        int hosts = new HashSet<>(placement).size();
        boolean here = hosts == 1 && options.hostfile == null && options.hosts.isEmpty();
        int compiling =
                options.command().endsWith(".java") ? installation.libraries().size() + DESCRIPTORS_TO_READ : 0;
        try {
            ProcessLimits.requireDescriptors(
                    Math.max(compiling, PeGroup.descriptors(here ? placement.size() : hosts)) + DESCRIPTORS_TO_READ,
                    "this job");
        } catch (IOException e) {
            throw new ShmemException(String.valueOf(e.getMessage()), e);
        }
    }

    private HostList slots(Optional<SlurmAllocation> allocation) {
        if (options.hostfile != null && !options.hosts.isEmpty()) {
            throw new ShmemException("give the hosts with --hostfile or with -H, not with both");
        } else if (options.hostfile != null) {
            return Hostfile.read(options.hostfile);
        } else if (!options.hosts.isEmpty()) {
            return Hostfile.parseList(String.join(",", options.hosts));
        }
        return allocation
                .map(SlurmAllocation::slots)
                .orElseGet(() ->
                        Hostfile.parseList("localhost:" + Runtime.getRuntime().availableProcessors()));
    }

    private Optional<Duration> timeout() {
        String seconds = options.timeout;
        if (seconds != null && !seconds.matches("(?=.*[1-9])(\\d{1,9}(\\.\\d*)?|\\.\\d+)")) {
            throw new ShmemException("--timeout takes a number of seconds above 0, not '" + seconds + "'");
        }
        return Optional.ofNullable(seconds)
                .map(text -> Duration.ofMillis((long) Math.ceil(1000 * Double.parseDouble(text))));
    }

    private Binding binding() {
        try {
            return Binding.valueOf(options.bindTo.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new ShmemException(
                    "--bind-to " + options.bindTo + " is not supported; choose none, core or socket", e);
        }
    }

    private static int port(String option, @Nullable Integer first, int count) {
        int highest = MAX_PORT - count + 1;
        if (first != null && (first < 1 || first > highest)) {
            throw new ShmemException(option + " takes a port from 1 to " + highest + ", not " + first);
        }
        return first == null ? 0 : first;
    }

    private int runJob(Cluster cluster, InetSocketAddress listenAddress, Optional<Duration> timeout) {
        MergedOutput output = new MergedOutput(
                new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err), options.tagOutput);
        Job job = new Job(cluster.hosts(), settings.duration(Setting.CONTROL_TIMEOUT), output);
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!over.isDone()) {
                job.cancel("the launcher was interrupted");
                over.completeOnTimeout(true, SHUTDOWN_LIMIT_SECONDS, TimeUnit.SECONDS)
                        .join();
            }
        }));
        try {
            Outcome outcome = job.run(listenAddress, timeout);
            if (outcome.failure().isPresent()) {
                output.finishLine(Output.Stream.ERR);
                Main.report(outcome.failure().get());
            }
            return outcome.status();
        } catch (IOException e) {
            Main.report("cannot listen on " + listenAddress + ": " + e.getMessage());
            return Outcome.FAILED;
        } finally {
            over.complete(true);
        }
    }
}
