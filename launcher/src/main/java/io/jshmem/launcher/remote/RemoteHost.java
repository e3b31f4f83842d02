package io.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.launcher.placement.HostList;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.Uninterruptibly;
import io.jshmem.runtime.job.bootstrap.ProviderAgreement;
import io.jshmem.runtime.job.control.ControlConnection;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.ControlRelay;
import io.jshmem.runtime.job.launch.InputPump;
import io.jshmem.runtime.job.launch.JobHost;
import io.jshmem.runtime.job.launch.JobOutcome;
import io.jshmem.runtime.job.launch.JobSupervisor;
import io.jshmem.runtime.job.launch.OutputSink;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.job.launch.ProcessSignal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The launcher's end of one agent. Its state belongs to the job's thread. */
final class RemoteHost implements JobHost, ControlConnection.Handler {
    private static final int KEPT_LINES = 4;
    private static final Duration STARTER_EXIT_TIMEOUT = Duration.ofSeconds(2);

    /** How long a job that is being terminated waits for a silent agent. Such an agent kills its PEs by itself. */
    private static final Duration TERMINATION_HEARTBEAT_TIMEOUT = Duration.ofSeconds(5);

    /** The parameters that all remote hosts of a job share. */
    record Common(
            AgentCommand agent,
            List<InetAddress> addresses,
            PathMapping pathMapping,
            Duration timeout,
            ProviderAgreement providers) {}

    private final String login;
    private final List<Integer> pes;
    private final PeCommandLine command;
    private final Common common;
    private final HeartbeatTimer heartbeat;
    private final Semaphore inputCredit = new Semaphore(1);
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    /** Writing output may block indefinitely, so it is kept off the job's thread. */
    private final ExecutorService outputWriter =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

    private Optional<AgentFiles> files = Optional.empty();
    private JobSupervisor.@Nullable Context context;
    private @Nullable Process starter;
    private @Nullable ControlConnection agent;
    private ControlRelay.@Nullable LauncherEnd relay;

    /** Whether {@link #TERMINATION_HEARTBEAT_TIMEOUT} has replaced the setting. */
    private boolean terminating;

    RemoteHost(String login, List<Integer> pes, PeCommandLine command, Common common) {
        this.command = command;
        this.login = login;
        this.pes = pes;
        this.common = common;
        this.heartbeat = new HeartbeatTimer(common.timeout());
    }

    @Override
    public String name() {
        return HostList.withoutUser(login);
    }

    @Override
    public List<Integer> pes() {
        return pes;
    }

    private JobSupervisor.Context job() {
        return Objects.requireNonNull(context);
    }

    private List<String> addresses() {
        return common.addresses().stream().map(InetAddress::getHostAddress).toList();
    }

    @Override
    public void open(JobSupervisor.Context job, int index) throws IOException {
        context = job;
        List<String> needed = command.codePaths().stream()
                .map(entry -> entry.replaceFirst("/\\*$", ""))
                .filter(entry -> Files.exists(Path.of(entry)))
                .toList();
        LaunchSpec spec = new LaunchSpec(
                job.secret().text(),
                addresses(),
                job.port(),
                common.timeout().toMillis(),
                index,
                name(),
                job.nPes(),
                pes,
                needed,
                common.pathMapping(),
                command);
        if (!common.agent().starter().passesInput()) {
            files = Optional.of(AgentFiles.create(common.agent().home()));
            spec.writeTo(Files.newOutputStream(files.get().spec()));
        }
        Process process =
                common.agent().on(login, files).redirectErrorStream(true).start();
        starter = process;
        DaemonThreads.start("jshmem-launch-spec", () -> {
            try (OutputStream input = process.getOutputStream()) {
                if (files.isEmpty()) {
                    spec.writeTo(input);
                }
            } catch (IOException starterHasExited) {
                // Its last lines of output give the reason.
            }
        });
        DaemonThreads.start("jshmem-starter", () -> watchStarter(process));
        tick();
    }

    /**
     * Keeps the last lines that ssh or srun prints, for the error message. Banners and warnings are shown only if they
     * are among those.
     */
    private void watchStarter(Process process) {
        Deque<String> lastLines = new ArrayDeque<>();
        keepLastLines(process.getInputStream(), lastLines);
        int status = process.onExit().join().exitValue();
        files.ifPresent(own -> keepLastLines(own.openLog(), lastLines));
        job().schedule(Duration.ZERO, () -> {
            if (agent == null) {
                boolean wrongSetting = status == JobOutcome.USAGE
                        && lastLines.stream().anyMatch(line -> line.startsWith(Agent.ERROR_PREFIX));
                lose(
                        wrongSetting ? JobOutcome.USAGE : JobOutcome.FAILED,
                        "cannot start PEs on " + name() + ": " + explain(status, List.copyOf(lastLines)));
            }
        });
    }

    private static void keepLastLines(InputStream stream, Deque<String> lastLines) {
        try (BufferedReader output = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (!line.isBlank() && lastLines.add(line.strip()) && lastLines.size() > KEPT_LINES) {
                    lastLines.removeFirst();
                }
            }
        } catch (IOException closed) {
            // This is treated as the end of the output.
        }
    }

    private String explain(int status, List<String> lastLines) {
        for (String line : lastLines) {
            if (line.startsWith(Agent.ERROR_PREFIX)) {
                return line.substring(Agent.ERROR_PREFIX.length());
            }
        }
        String words = String.join("; ", lastLines);
        String fix = "";
        if (words.contains(common.agent().script().toString())
                || words.contains(common.agent().typedScript().toString())) {
            fix = ". jshmem must be installed at the same path on every host";
        } else if (files.isPresent()
                && (status == AgentFiles.UNSEEN || words.endsWith(" status " + AgentFiles.UNSEEN))) {
            // pbsdsh prints its task's status, and does not exit with it.
            return "it does not see the launcher's files in " + common.agent().home()
                    + "; share the home directory, or use --launch-agent ssh";
        } else if (common.agent().starter() instanceof SchedulerShell) {
            fix = ". If this job may not start tasks that way, use --launch-agent ssh";
        } else if (words.contains("Permission denied") || words.contains("Host key verification failed")) {
            fix = ". `ssh " + login + " true` must work without a prompt";
        }
        return common.agent().starter().program() + " exited with status " + status + (words.isEmpty() ? "" : ": ")
                + words.replaceFirst("\\.$", "") + fix;
    }

    private void tick() {
        if (over.isDone()) {
            return;
        }
        String waited = terminating
                ? TERMINATION_HEARTBEAT_TIMEOUT.toSeconds() + " s as the job ended"
                : common.timeout().toSeconds() + " s (control.timeout)";
        if (!heartbeat.tick()) {
            send(ControlFrame.of(ControlFrame.Type.HEARTBEAT, 0));
            job().schedule(HeartbeatTimer.TICK, this::tick);
        } else if (agent == null) {
            lose("cannot start PEs on " + name() + ": its agent did not connect within " + waited + ". Either "
                    + common.agent().starter().program() + " hangs, or the host cannot reach TCP port " + job().port()
                    + " at "
                    + String.join(", ", addresses()) + "; choose a network with --control-iface");
        } else {
            lose("lost " + name() + ": it has been silent for " + waited
                    + ", so the link is down, the host is down, or the path has a smaller MTU than the interfaces");
        }
    }

    private void lose(String message) {
        lose(JobOutcome.FAILED, message);
    }

    private void lose(int status, String message) {
        if (!over.isDone()) {
            // Once this host is over, the job may end without looking at further reports.
            job().onLost(this, status, message);
            finish(false);
        }
    }

    private void finish(boolean cleanly) {
        if (agent != null) {
            agent.close();
        }
        over.complete(cleanly);
    }

    @Override
    public void onJoin(ControlConnection peer) {
        if (over.isDone()) {
            peer.close();
            return;
        }
        if (agent != null) {
            // The second connection is the idle one of the agent's LauncherMonitor. It ends with the job's server.
            return;
        }
        files.ifPresent(AgentFiles::delete);
        agent = peer;
        relay = new ControlRelay.LauncherEnd(peer, job().coordinator());
        heartbeat.reset();
    }

    private void onReady(List<String> providers) {
        try {
            common.providers().add(name(), providers);
            job().onReady();
        } catch (ShmemException noneInCommon) {
            lose(JobOutcome.USAGE, String.valueOf(noneInCommon.getMessage()));
        }
    }

    @Override
    public void onFrame(ControlConnection peer, ControlFrame frame) {
        if (!peer.equals(agent) || over.isDone()) {
            return;
        }
        heartbeat.reset();
        switch (frame.type()) {
            case OUTPUT, ERROR_OUTPUT ->
                outputWriter.execute(() -> {
                    OutputSink.Stream stream =
                            frame.type() == ControlFrame.Type.OUTPUT ? OutputSink.Stream.OUT : OutputSink.Stream.ERR;
                    job().onOutput(frame.number(), stream, frame.data());
                    peer.send(ControlFrame.of(ControlFrame.Type.CREDIT, 0));
                });
            case READY -> onReady(frame.text().lines().toList());
            case RELAYED -> Objects.requireNonNull(relay).deliver(frame);
            case CREDIT -> inputCredit.release();
            case EXITED -> job().onExit(frame.number(), frame.status());
            case ABORT -> lose("cannot start PEs on " + name() + ": " + frame.text());
            case FINISHED -> finish(true);
            default -> {}
        }
    }

    @Override
    public void onClose(ControlConnection peer) {
        if (peer.equals(agent)) {
            lose("lost " + name() + ": its agent was killed, or its connection was reset");
            Objects.requireNonNull(relay).onClose();
        }
    }

    @Override
    public void start(InetAddress launcher) {
        ControlConnection peer = Objects.requireNonNull(agent);
        // An agent on the launcher's own host may have connected to an address that other hosts cannot reach.
        String address = peer.client().isOnServersHost() ? launcher.getHostAddress() : "";
        peer.send(new ControlFrame(ControlFrame.Type.START, 0, address.getBytes(UTF_8)));
        if (pes.getFirst() == 0) {
            InputPump.start(piece -> sendInput(peer, piece), job());
        }
    }

    private void sendInput(ControlConnection peer, byte[] piece) {
        inputCredit.acquireUninterruptibly();
        peer.send(new ControlFrame(ControlFrame.Type.INPUT, 0, piece));
    }

    @Override
    public void signal(ProcessSignal signal) {
        send(ControlFrame.of(ControlFrame.Type.SIGNAL, signal.ordinal()));
        if (signal == ProcessSignal.TERM && common.timeout().compareTo(TERMINATION_HEARTBEAT_TIMEOUT) > 0) {
            terminating = true;
            heartbeat.lowerTo(TERMINATION_HEARTBEAT_TIMEOUT);
        }
        if (agent == null && signal == ProcessSignal.KILL) {
            finish(false);
        }
    }

    private void send(ControlFrame frame) {
        if (agent != null) {
            agent.send(frame);
        }
    }

    @Override
    public void close() {
        boolean cleanly = over.join();
        outputWriter.close();
        files.ifPresent(AgentFiles::delete);
        if (starter != null) {
            if (cleanly) {
                Uninterruptibly.await(starter::waitFor, STARTER_EXIT_TIMEOUT);
            }
            // A wrapper script for ssh may have the real ssh as a child process.
            List<ProcessHandle> children =
                    starter.isAlive() && agent == null ? starter.descendants().toList() : List.of();
            starter.toHandle().destroy();
            children.forEach(ProcessHandle::destroy);
            Uninterruptibly.await(starter::waitFor, STARTER_EXIT_TIMEOUT);
            starter.toHandle().destroyForcibly();
        }
    }
}
