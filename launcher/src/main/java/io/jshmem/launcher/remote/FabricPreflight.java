package io.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.fabric.FabricProbe;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.host.Uninterruptibly;
import io.jshmem.runtime.job.launch.JvmOptions;
import io.jshmem.runtime.job.launch.JvmSizing;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.job.launch.PreflightChecks;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the {@link FabricProbe} on this host. This uses only its constants, so the launcher loads neither that module nor libfabric. */
public final class FabricPreflight {
    private static final List<Setting> PASSED_SETTINGS =
            List.of(Setting.FABRIC_PROVIDER, Setting.FABRIC_LIBRARY, Setting.IFACE, Setting.UDP_PORTS);

    private FabricPreflight() {}

    /**
     * Returns the providers that the PEs of this host can use, best first, or none if the job does not use libfabric.
     *
     * @throws ShmemException if they could not start
     */
    static List<String> providers(PeCommandLine command, Settings settings, int nPes, int pesHere) {
        if (!settings.usesFabric() || !PreflightChecks.usesNetwork(settings, nPes, pesHere)) {
            return List.of();
        }
        String question = pesHere == nPes ? FabricProbe.ONE_HOST : FabricProbe.SEVERAL_HOSTS;
        return ask(question, settings, command.environment(), Path.of(command.directory()));
    }

    /** Returns libfabric's version and a table of its devices, or one line that says why there are none. */
    public static List<String> describe(Settings settings, Map<String, String> variables) {
        try {
            return ask(FabricProbe.DEVICES, settings, variables, Path.of(""));
        } catch (ShmemException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    private static List<String> ask(String question, Settings settings, Map<String, String> variables, Path directory) {
        Path lib = Path.of(System.getProperty("jshmemrun.lib"));
        if (!Files.exists(lib.resolve("jshmem-fabric.jar"))) {
            throw new ShmemException("the fabric transport needs jshmem-fabric.jar in " + lib);
        }
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                JvmOptions.NATIVE_ACCESS,
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+SuppressFatalErrorMessage",
                "-Xmx32m",
                "-cp",
                lib + "/*",
                FabricProbe.NAME,
                question));
        line.addAll(1, JvmSizing.reservations(ProcessLimits.addressSpaceLimit(), ""));
        PASSED_SETTINGS.forEach(setting -> line.add(setting.key() + "=" + settings.text(setting)));
        ProcessBuilder builder =
                new ProcessBuilder(line).redirectInput(new File("/dev/null")).redirectErrorStream(true);
        if (Files.isDirectory(directory.toAbsolutePath())) {
            builder.directory(directory.toAbsolutePath().toFile());
        }
        builder.environment().putAll(variables);
        try {
            return answer(builder.start(), settings.duration(Setting.CONTROL_TIMEOUT));
        } catch (IOException e) {
            throw new ShmemException("cannot check libfabric: " + e, e);
        }
    }

    private static List<String> answer(Process probe, Duration timeout) {
        List<String> answer = new ArrayList<>();
        List<String> others = new ArrayList<>();
        Thread reader = DaemonThreads.start(
                "jshmem-fabric-probe",
                () -> probe.inputReader(UTF_8).lines().forEach(line -> {
                    if (line.startsWith(FabricProbe.PREFIX)) {
                        answer.add(line.substring(FabricProbe.PREFIX.length()));
                    } else {
                        others.add(line);
                    }
                }));
        if (!Uninterruptibly.await(probe::waitFor, timeout) || !DaemonThreads.join(reader, timeout)) {
            probe.toHandle().destroyForcibly();
            throw new ShmemException("libfabric has not started within " + timeout.toSeconds()
                    + " s (control.timeout); check the card with fi_info");
        }
        if (probe.exitValue() == 0 && !answer.isEmpty()) {
            return answer;
        }
        // They are the library's own reasons, which it prints only when FI_LOG_LEVEL asks for them.
        others.stream().filter(line -> line.startsWith("libfabric:")).forEach(System.err::println);
        throw new ShmemException(
                probe.exitValue() == FabricProbe.REFUSED && !answer.isEmpty()
                        ? answer.getLast()
                        : "libfabric ended its process with status " + probe.exitValue()
                                + (others.isEmpty() ? "" : " (" + others.getLast() + ")") + "; check it with fi_info");
    }
}
