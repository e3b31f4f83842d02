package io.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.OsSignals;
import io.jshmem.runtime.job.control.ControlClient;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.ControlRelay;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.job.launch.JobOutcome;
import io.jshmem.runtime.job.launch.OutputSink;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.job.launch.PeProcesses;
import io.jshmem.runtime.job.launch.PreflightChecks;
import io.jshmem.runtime.job.launch.ProcessSignal;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;

/**
 * The process that runs the PEs of a remote host for the launcher, and kills them if it loses the connection to the
 * launcher.
 */
public final class Agent implements PeProcesses.Observer {
    /** The first argument of the {@code jshmemrun} that is an agent. */
    public static final String ARGUMENT = "--agent";

    /** Marks the agent's error message, so that the launcher can find it among the other output of the login. */
    static final String ERROR_PREFIX = "jshmemrun: ";

    private static final int OUTPUT_FRAMES_IN_FLIGHT = 16;
    private static final List<Duration> PROBE_TIMEOUTS = List.of(Duration.ofSeconds(1), Duration.ofSeconds(5));

    private final LaunchSpec spec;
    private final ControlClient launcher;
    private final Semaphore outputCredit = new Semaphore(OUTPUT_FRAMES_IN_FLIGHT);
    private final Executor inputWriter =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
    private final ControlRelay.AgentEnd relay;
    private boolean finishing;

    private Agent(LaunchSpec spec, ControlClient launcher) {
        this.spec = spec;
        this.launcher = launcher;
        this.relay = new ControlRelay.AgentEnd(launcher::send);
    }

    /** Serves the job whose launch spec is on standard input, and returns the exit status. */
    public static int serve(PathMapping own) {
        try {
            LaunchSpec spec = LaunchSpec.readFrom(System.in);
            UnaryOperator<String> rename = path -> spec.pathMapping().rename(path, own);
            spec.command().requireEncodable();
            PeCommandLine command = spec.command().withPaths(rename);
            Settings settings =
                    checkHost(spec, command, spec.needed().stream().map(rename).toList());
            List<String> providers = FabricPreflight.providers(
                    command, settings, spec.nPes(), spec.pes().size());
            new Agent(spec, connect(spec)).run(command, settings, providers);
            return 0;
        } catch (EOFException e) {
            System.err.println(ERROR_PREFIX
                    + "the agent received no job description; the launch agent must pass on its standard input");
        } catch (IOException e) {
            System.err.println(ERROR_PREFIX + e.getMessage());
        } catch (ShmemException wrongSetting) {
            System.err.println(ERROR_PREFIX + wrongSetting.getMessage());
            return JobOutcome.USAGE;
        }
        return JobOutcome.FAILED;
    }

    /** Checks that the job can run here, and returns its settings on this host. */
    private static Settings checkHost(LaunchSpec spec, PeCommandLine command, List<String> needed) throws IOException {
        for (String path : needed) {
            if (!Files.exists(Path.of(path))) {
                throw new IOException(
                        "it has no " + path + "; the class path must exist at the same place on every host");
            }
        }
        Settings settings = command.settingsHere();
        PreflightChecks.checkHost(settings, spec.nPes(), spec.pes().size());
        return settings;
    }

    /**
     * Tries each address with a short timeout first, so that one behind a firewall that drops packets does not delay
     * the others.
     */
    private static ControlClient connect(LaunchSpec spec) throws IOException {
        List<String> addresses = new ArrayList<>(spec.addresses());
        String sshCaller = System.getenv().getOrDefault("SSH_CONNECTION", "").split(" ")[0];
        if (addresses.remove(sshCaller)) {
            addresses.addFirst(sshCaller);
        }
        Map<String, String> failures = new LinkedHashMap<>();
        for (Duration probeTimeout : PROBE_TIMEOUTS) {
            for (String address : addresses) {
                InetSocketAddress server = new InetSocketAddress(InetAddress.ofLiteral(address), spec.port());
                try (Socket probe = new Socket(Proxy.NO_PROXY)) {
                    probe.connect(server, (int) probeTimeout.toMillis());
                    return connect(spec, server);
                } catch (IOException e) {
                    failures.put(address, address + " (" + e.getMessage() + ")");
                }
            }
        }
        throw new IOException("it cannot reach the launcher's TCP port " + spec.port() + " at "
                + String.join(", ", failures.values())
                + "; choose a network with --control-iface, or an open port with --control-port");
    }

    private static ControlClient connect(LaunchSpec spec, InetSocketAddress server) throws IOException {
        return ControlClient.connect(
                server, new JobSecret(spec.secret()), ControlFrame.Type.AGENT_HELLO, spec.hostIndex(), spec.timeout());
    }

    /**
     * Returns when the launcher disconnects or is lost. When this JVM then exits, the reaper kills the remaining PEs.
     */
    private void run(PeCommandLine command, Settings settings, List<String> providers) throws IOException {
        PeProcesses group = new PeProcesses(ClassCache.addTo(command), new JobSecret(spec.secret()), settings, this);
        ControlClient idle = connect(spec, new InetSocketAddress(launcher.serverAddress(), spec.port()));
        idle.keepAlive(spec.timeout());
        LauncherMonitor monitor = new LauncherMonitor(group::signal, settings.duration(Setting.UDP_TIMEOUT));
        launcher.send(new ControlFrame(
                ControlFrame.Type.READY, 0, String.join("\n", providers).getBytes(UTF_8)));
        monitor.start(idle, launcher::close);
        try (launcher) {
            while (true) {
                ControlFrame frame = launcher.receive();
                monitor.onFrame();
                switch (frame.type()) {
                    case HEARTBEAT -> launcher.send(frame);
                    case START -> start(group, frame.text());
                    case RELAYED -> relay.deliver(frame);
                    case SIGNAL -> signal(group, monitor, ProcessSignal.values()[frame.number()]);
                    case INPUT -> inputWriter.execute(() -> writeInput(group.input(), frame.data()));
                    case CREDIT -> outputCredit.release();
                    default -> throw new IOException("unexpected " + frame.type());
                }
            }
        } catch (IOException launcherIsGone) {
            group.signal(ProcessSignal.KILL);
        }
    }

    private void start(PeProcesses group, String givenAddress) {
        InetAddress address = givenAddress.isEmpty() ? launcher.localAddress() : InetAddress.ofLiteral(givenAddress);
        try {
            group.start(
                    new PeProcesses.Share(spec.pes(), spec.nPes(), address, spec.hostName()),
                    ProcessBuilder.Redirect.PIPE,
                    Runnable::run,
                    relay);
            // The handlers are installed only now, so that the PEs inherit from the script that SIGUSR1 and SIGUSR2 are
            // ignored.
            OsSignals.listenForWarnings(() -> group.signal(ProcessSignal.USR1));
        } catch (IOException e) {
            launcher.send(ControlFrame.abort(PeProcesses.explain(e)));
        }
    }

    /**
     * KILL is the launcher's last request. Cleanup runs on another thread, because this one must receive the credits
     * for the last output.
     */
    private void signal(PeProcesses group, LauncherMonitor monitor, ProcessSignal signal) {
        monitor.signal(signal);
        if (signal == ProcessSignal.KILL && !finishing) {
            finishing = true;
            DaemonThreads.start("jshmem-finish", () -> {
                group.close();
                launcher.send(ControlFrame.of(ControlFrame.Type.FINISHED, 0));
            });
        }
    }

    private void writeInput(OutputStream input, byte[] data) {
        try {
            if (data.length == 0) {
                input.close();
            } else {
                input.write(data);
                input.flush();
                launcher.send(ControlFrame.of(ControlFrame.Type.CREDIT, 0));
            }
        } catch (IOException noLongerRead) {
            // Without credit the launcher sends no more.
        }
    }

    @Override
    public void onOutput(int pe, OutputSink.Stream stream, byte[] text) {
        outputCredit.acquireUninterruptibly();
        launcher.send(new ControlFrame(
                stream == OutputSink.Stream.OUT ? ControlFrame.Type.OUTPUT : ControlFrame.Type.ERROR_OUTPUT, pe, text));
    }

    @Override
    public void onExit(int pe, int status) {
        launcher.send(ControlFrame.withStatus(ControlFrame.Type.EXITED, pe, status));
    }
}
