package io.jshmem.launcher;

import io.jshmem.ShmemException;
import io.jshmem.bench.BenchMain;
import io.jshmem.bench.baseline.HostLayout;
import io.jshmem.bench.baseline.ProgramJobs;
import io.jshmem.bench.harness.HostNames;
import io.jshmem.launcher.placement.HostList;
import io.jshmem.launcher.placement.Placement;
import io.jshmem.launcher.remote.AgentCommand;
import io.jshmem.launcher.remote.ClassCache;
import io.jshmem.launcher.remote.Cluster;
import io.jshmem.launcher.remote.RemoteShell;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.job.control.ControlServer;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.job.launch.CpuBinding;
import io.jshmem.runtime.job.launch.JobSupervisor;
import io.jshmem.runtime.job.launch.JvmOptions;
import io.jshmem.runtime.job.launch.MergedOutput;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.job.launch.PeProcesses;
import io.jshmem.runtime.job.launch.StandardStreams;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the options into a job and runs it. Everything that can be checked is checked before any process starts. */
final class RunCommand {
    private static final String TERMINAL = "jshmemrun.terminal";
    private static final String WEEK_IN_SECONDS = "604800";
    private static final int DESCRIPTORS_TO_READ = 8;
    /** With fewer descriptors to spare, work in the background could fail before the limit is reported. */
    private static final int AMPLE_DESCRIPTORS = 256;

    private static final int MAX_PORT = 65_535;

    private final Options options;
    private final Installation installation;
    private final Map<String, String> environment;
    private final Map<String, String> exported = new HashMap<>();
    private final Map<String, String> flags = new HashMap<>();
    private final Settings settings;

    RunCommand(Options options, Installation installation, Map<String, String> ownEnvironment) {
        this.options = options;
        this.installation = installation;
        this.environment = new HashMap<>(ownEnvironment);
        if (ProcessLimits.allowsDescriptors(AMPLE_DESCRIPTORS)) {
            DaemonThreads.start("jshmem-preload", ControlServer::preload);
        } else {
            // The JVM opens the jars of its class path only as it searches them. This opens them all, so that they are
            // counted.
            ClassLoader.getSystemResource("META-INF/no-such-resource");
        }
        if (!ProcessLimits.allowsDescriptors(DESCRIPTORS_TO_READ)) {
            requireDescriptors(Collections.nCopies(
                    Math.clamp(Objects.requireNonNullElse(options.nPes, 1), 1, Coordinator.MAX_PES), ""));
        }
        export();
        readFlags();
        this.settings = jvmOptions(List.of()).settings(environment, options.directory, flags, "the command line");
    }

    Settings settings() {
        return settings;
    }

    /** Returns the variables that the PEs get. */
    Map<String, String> exported() {
        return exported;
    }

    private void export() {
        environment.forEach((name, value) -> {
            // Some of libfabric's variables must be equal on all hosts.
            if (name.startsWith("SHMEM_")
                    || name.startsWith("JSHMEM_")
                    || name.startsWith("SMA_")
                    || name.startsWith("FI_")) {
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
        // An agent starts in another directory, and so may the PEs.
        exported.computeIfPresent(
                Setting.CONFIG.variable(), (_, file) -> file.isBlank() ? file : new File(file).getAbsolutePath());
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
        flag(Setting.CONTROL_IFACE, options.controlIface);
        flag(Setting.UDP_PORTS, options.udpPorts);
        flag(Setting.CHECK, options.check ? "true" : null);
        flag(Setting.STATS, options.stats ? "true" : null);
        flag(
                Setting.TRACE,
                options.trace == null ? null : options.trace.toAbsolutePath().toString());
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

    private JvmOptions jvmOptions(List<String> programsOwn) {
        List<String> defaults = new ArrayList<>();
        if (environment.getOrDefault(Setting.CONFIG.variable(), "").isBlank()
                && Files.exists(installation.settingsFile())) {
            defaults.add("-D" + Setting.CONFIG.property() + "=" + installation.settingsFile());
        }
        if (Boolean.getBoolean(TERMINAL) && !options.printOptions) {
            defaults.add("-D" + TERMINAL + "=true");
        }
        defaults.addAll(installation.jvmOptions());
        defaults.addAll(programsOwn);
        return new JvmOptions(defaults, options.jvmOptions);
    }

    /** Returns the exit status. */
    int run() {
        HostSelection hosts = new HostSelection(options, environment);
        List<String> placement = new Placement(options.nPes, options.perHost, options.mapBy).place(hosts.list);
        Optional<Duration> timeout = timeout();
        CpuBinding binding = binding();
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
        boolean network = options.printOptions
                || settings.isNetworkOnly(true)
                || settings.isSet(Setting.SHM_GROUPS)
                || new HashSet<>(placement).size() > 1;
        Program program = Program.of(
                options,
                installation,
                jvmOptions(List.of()).effective(environment, options.directory),
                network,
                settings.usesFabric());
        List<String> ownOptions = new ArrayList<>(program.jvmOptions());
        ownOptions.addAll(JvmOptions.requiredBy(settings));
        if (bench) {
            ownOptions.addAll(forNativeLauncher(placement, hosts.shell()));
            if (options.rest().stream().anyMatch(word -> word.startsWith("--programs"))) {
                ownOptions.addAll(forProgramJobs(binding));
            }
        }
        PeCommandLine command = new PeCommandLine(
                jvmOptions(ownOptions).with(flags),
                program.classPath(),
                program.compiled(),
                program.mainClass(),
                program.args(),
                exported,
                options.directory.toAbsolutePath().toString(),
                binding,
                0,
                debugPort,
                Boolean.getBoolean(TERMINAL) || placement.size() == 1);
        command.requireEncodable();
        if (options.printOptions) {
            if (!options.exports.isEmpty() || !options.directory.toString().isEmpty()) {
                throw new ShmemException(
                        "--print-options cannot hold -x or --wdir; give them to the launcher that starts the JVMs");
            }
            System.out.print(ClassCache.addTo(command).asArgumentFile());
            return 0;
        }
        AgentCommand agent =
                new AgentCommand(hosts.starter(), installation.script(), installation.typedScript(), environment);
        Cluster cluster = Cluster.of(placement, hosts.list, command, settings, agent, installation.pathMapping());

        MergedOutput output = new MergedOutput(
                StandardStreams.output(FileDescriptor.out),
                StandardStreams.output(FileDescriptor.err),
                options.tagOutput,
                timeout);
        JobSupervisor job = new JobSupervisor(cluster.hosts(), settings, options.directory, output);
        return new ForegroundJob(job, output)
                .run(cluster.listenAddress().map(address -> new InetSocketAddress(address, controlPort)), timeout);
    }

    /** Returns the JVM options that let {@code bench --programs} run this launcher again. */
    private List<String> forProgramJobs(CpuBinding binding) {
        if (binding != CpuBinding.NONE) {
            throw new ShmemException(
                    "bench --programs starts its jobs from PE 0, whose binding they would inherit; leave out --bind-to");
        }
        List<String> words = new ArrayList<>(List.of(installation.script().toString()));
        options.jvmOptions.forEach(option -> words.add("-J" + option));
        flags.forEach((key, value) -> {
            if (!key.equals(Setting.HEAP_SIZE.key()) && !key.equals(Setting.TRACE.key())) {
                words.add("-J-Djshmem." + key + "=" + value);
            }
        });
        if (options.launchAgent != null) {
            words.add("--launch-agent=" + options.launchAgent);
        }
        return IntStream.range(0, words.size())
                .mapToObj(i -> "-D" + ProgramJobs.LAUNCHER_WORD + i + "=" + words.get(i))
                .toList();
    }

    /** Returns the JVM options that let {@code bench --native} start its job as this one is started. */
    private List<String> forNativeLauncher(List<String> placement, RemoteShell shell) {
        return List.of(
                "-D" + HostNames.LOGINS + "=" + String.join(" ", new LinkedHashSet<>(placement)),
                "-D" + HostLayout.AGENT + "=" + (options.launchAgent == null ? "" : shell.text()),
                "-D" + HostLayout.IFACE + "=" + (settings.isSet(Setting.IFACE) ? settings.text(Setting.IFACE) : ""));
    }

    /**
     * A remote host needs as many descriptors as a local PE. In a job with several hosts, the local PEs are counted
     * when they start.
     */
    private void requireDescriptors(List<String> placement) {
        int hosts = new HashSet<>(placement).size();
        boolean here = hosts == 1 && options.hostfile == null && options.hosts.isEmpty();
        int compiling = options.command().endsWith(".java")
                ? installation.network().size() + installation.libraries().size() + DESCRIPTORS_TO_READ
                : 0;
        try {
            ProcessLimits.requireDescriptors(
                    Math.max(compiling, PeProcesses.descriptors(here ? placement.size() : hosts)) + DESCRIPTORS_TO_READ,
                    "this job");
        } catch (IOException e) {
            throw new ShmemException(String.valueOf(e.getMessage()), e);
        }
    }

    private Optional<Duration> timeout() {
        String seconds = options.timeout;
        if (seconds != null && !seconds.matches("(?=.*[1-9])(\\d{1,9}(\\.\\d*)?|\\.\\d+)")) {
            throw new ShmemException("--timeout takes a number of seconds above 0, not '" + seconds + "'");
        }
        return Optional.ofNullable(seconds)
                .map(text -> Duration.ofMillis((long) Math.ceil(1000 * Double.parseDouble(text))));
    }

    private CpuBinding binding() {
        try {
            return CpuBinding.valueOf(options.bindTo.toUpperCase(Locale.ROOT));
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
}
