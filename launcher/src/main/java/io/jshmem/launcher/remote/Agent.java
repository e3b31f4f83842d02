package io.jshmem.launcher.remote;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.OsSignals;
import io.jshmem.runtime.job.bootstrap.LaunchInfo;
import io.jshmem.runtime.job.control.ControlClient;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.ControlRelay;
import io.jshmem.runtime.job.control.ControlServer;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.job.launch.JobOutcome;
import io.jshmem.runtime.job.launch.OutputSink;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.job.launch.PeProcesses;
import io.jshmem.runtime.job.launch.PreflightChecks;
import io.jshmem.runtime.job.launch.ProcessSignal;
import io.jshmem.runtime.settings.Settings;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;

/** The process that runs one other host's PEs for the launcher, and ends them when it loses the launcher. */
public final class Agent implements PeProcesses.Observer {
    /** The first argument of the {@code jshmemrun} that is an agent. */
    public static final String ARGUMENT = "--agent";

    /** Starts the line that says why an agent gave up, among whatever else a login prints. */
    static final String COMPLAINT = "jshmemrun: ";

    private static final int OUTPUT_FRAMES_IN_FLIGHT = 16;
    private static final List<Duration> PROBE_LIMITS = List.of(Duration.ofSeconds(1), Duration.ofSeconds(5));

    private final LaunchSpec orders;
    private final ControlClient launcher;
    private final HeartbeatTimer silence;
    private final Semaphore outputCredit = new Semaphore(OUTPUT_FRAMES_IN_FLIGHT);
    private final Executor inputWriter =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
    private final ControlRelay.Near relay = new ControlRelay.Near(this::send);
    private boolean finishing;

    /** While the job is stopped, so is the launcher. TCP's own probes then tell whether its host is there. */
    private volatile boolean stopped;

    private Agent(LaunchSpec orders, ControlClient launcher) {
        this.orders = orders;
        this.launcher = launcher;
        this.silence = new HeartbeatTimer(orders.limit());
    }

    /** Serves one job, and returns the exit status. The orders are in the file that {@code args} name, or else the input. */
    public static int serve(PathMapping own, List<String> args) {
        try {
            LaunchSpec orders = args.isEmpty() ? LaunchSpec.readFrom(System.in) : read(Path.of(args.getFirst()));
            UnaryOperator<String> rename = path -> orders.landmarks().rename(path, own);
            PeCommandLine command = orders.command().withPaths(rename);
            Settings settings = checkHost(
                    orders, command, orders.needed().stream().map(rename).toList());
            new Agent(orders, call(orders)).run(command, settings);
            return 0;
        } catch (EOFException e) {
            System.err.println(COMPLAINT + "the agent got no orders; the launch agent must pass on its standard input");
        } catch (IOException e) {
            System.err.println(COMPLAINT + e.getMessage());
        } catch (ShmemException wrongSetting) {
            System.err.println(COMPLAINT + wrongSetting.getMessage());
            return JobOutcome.USAGE;
        }
        return JobOutcome.FAILED;
    }

    private static LaunchSpec read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE)) {
            return LaunchSpec.readFrom(in);
        } catch (NoSuchFileException e) {
            throw new IOException("it has no " + file + "; share the home folder, or use --launch-agent ssh", e);
        }
    }

    /** Checks that the job can run here, and returns its settings on this host. */
    private static Settings checkHost(LaunchSpec orders, PeCommandLine command, List<String> needed)
            throws IOException {
        for (String path : needed) {
            if (!Files.exists(Path.of(path))) {
                throw new IOException(
                        "it has no " + path + "; the class path must exist at the same place on every host");
            }
        }
        Settings settings = command.settingsHere();
        PreflightChecks.checkHost(
                settings,
                Path.of(command.directory()),
                orders.nPes(),
                orders.pes().size());
        return settings;
    }

    /** Tries each address briefly first, so that one behind a silent firewall does not hold up the others. */
    private static ControlClient call(LaunchSpec orders) throws IOException {
        List<String> addresses = new ArrayList<>(orders.addresses());
        String sshCaller = System.getenv().getOrDefault("SSH_CONNECTION", "").split(" ")[0];
        if (addresses.remove(sshCaller)) {
            addresses.addFirst(sshCaller);
        }
        Map<String, String> failures = new LinkedHashMap<>();
        for (Duration probeLimit : PROBE_LIMITS) {
            for (String address : addresses) {
                InetSocketAddress server = new InetSocketAddress(InetAddress.ofLiteral(address), orders.port());
                try (Socket probe = new Socket(Proxy.NO_PROXY)) {
                    probe.connect(server, (int) probeLimit.toMillis());
                    return ControlClient.connect(
                            server,
                            new JobSecret(orders.secret()),
                            ControlFrame.Type.AGENT_HELLO,
                            orders.hostIndex(),
                            orders.limit());
                } catch (IOException e) {
                    failures.put(address, address + " (" + e.getMessage() + ")");
                }
            }
        }
        throw new IOException("it cannot reach the launcher's TCP port " + orders.port() + " at "
                + String.join(", ", failures.values())
                + "; choose a network with --control-iface, or an open port with --control-port");
    }

    /** Returns when the launcher hangs up or falls silent. The JVM's exit then has the reaper end what is left. */
    private void run(PeCommandLine command, Settings settings) throws IOException {
        PeProcesses group = new PeProcesses(ClassCache.addTo(command), new JobSecret(orders.secret()), settings, this);
        launcher.keepAlive(orders.limit());
        DaemonThreads.start("jshmem-watchdog", this::watchLauncher);
        try (launcher) {
            while (true) {
                ControlFrame frame = launcher.receive();
                silence.heard();
                switch (frame.type()) {
                    case HEARTBEAT -> send(frame);
                    case START -> start(group, frame.text());
                    case RELAYED -> relay.deliver(frame);
                    case SIGNAL -> signal(group, ProcessSignal.values()[frame.number()]);
                    case INPUT -> inputWriter.execute(() -> writeInput(group.input(), frame.data()));
                    case CREDIT -> outputCredit.release();
                    default -> throw new IOException("unexpected " + frame.type());
                }
            }
        } catch (IOException launcherIsGone) {
            group.signal(ProcessSignal.KILL);
        }
    }

    private void watchLauncher() {
        try (launcher) {
            while (stopped || !silence.tick()) {
                Thread.sleep(HeartbeatTimer.TICK);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The PEs call this agent, whose server lasts as long as the JVM. */
    private void start(PeProcesses group, String givenAddress) {
        InetAddress address = givenAddress.isEmpty() ? launcher.localAddress() : InetAddress.ofLiteral(givenAddress);
        try {
            ServerSocketChannel listener =
                    ControlServer.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            InetSocketAddress hub = (InetSocketAddress) listener.getLocalAddress();
            List<LaunchInfo> tickets = orders.pes().stream()
                    .map(pe -> new LaunchInfo(pe, orders.nPes(), hub, address, orders.hostName()))
                    .toList();
            group.start(tickets, ProcessBuilder.Redirect.PIPE);
            ControlServer _ =
                    new ControlServer(listener, new JobSecret(orders.secret()), orders.limit(), Runnable::run, relay);
            // Not earlier, since the PEs must inherit from the script that they ignore it.
            OsSignals.listen("USR1", () -> group.signal(ProcessSignal.USR1));
        } catch (IOException e) {
            send(ControlFrame.abort(PeProcesses.explain(e)));
        }
    }

    /** A KILL is the job's last order. Finishing takes another thread, because the last output needs credit. */
    private void signal(PeProcesses group, ProcessSignal signal) {
        group.signal(signal);
        stopped = signal == ProcessSignal.STOP || (stopped && signal != ProcessSignal.CONT);
        if (signal == ProcessSignal.KILL && !finishing) {
            finishing = true;
            DaemonThreads.start("jshmem-finish", () -> {
                group.close();
                send(ControlFrame.of(ControlFrame.Type.FINISHED, 0));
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
                send(ControlFrame.of(ControlFrame.Type.CREDIT, 0));
            }
        } catch (IOException noLongerRead) {
            // Without credit the launcher sends no more.
        }
    }

    @Override
    public void onOutput(int pe, OutputSink.Stream stream, byte[] text) {
        outputCredit.acquireUninterruptibly();
        send(new ControlFrame(
                stream == OutputSink.Stream.OUT ? ControlFrame.Type.OUTPUT : ControlFrame.Type.ERROR_OUTPUT, pe, text));
    }

    @Override
    public void onExit(int pe, int status) {
        send(ControlFrame.withStatus(ControlFrame.Type.EXITED, pe, status));
    }

    private void send(ControlFrame frame) {
        try {
            launcher.send(frame);
        } catch (IOException e) {
            launcher.close();
        }
    }
}
