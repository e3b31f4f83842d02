package io.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.Context;
import io.jshmem.launcher.placement.HostList;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.Uninterruptibly;
import io.jshmem.runtime.job.control.ControlConnection;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.ControlRelay;
import io.jshmem.runtime.job.launch.JobHost;
import io.jshmem.runtime.job.launch.JobOutcome;
import io.jshmem.runtime.job.launch.OutputSink;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.job.launch.ProcessSignal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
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
    private static final int INPUT_CHUNK_BYTES = 64 << 10;
    private static final Duration STARTER_EXIT_LIMIT = Duration.ofSeconds(2);

    /** How long a job that is being forced to end waits for a silent agent, which ends its PEs by itself. */
    private static final Duration FORCED_SILENCE_LIMIT = Duration.ofSeconds(5);

    /** What is the same for every other host of a job. */
    record Common(AgentCommand agent, List<InetAddress> addresses, PathMapping landmarks, Duration limit) {}

    private final String login;
    private final List<Integer> pes;
    private final PeCommandLine command;
    private final Common common;
    private final HeartbeatTimer silence;
    private final Semaphore inputCredit = new Semaphore(1);
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    /** Output may block for as long as its reader likes, which the job's thread must not. */
    private final ExecutorService outputWriter =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

    private Optional<Path> ordersFile = Optional.empty();
    private @Nullable Context context;
    private @Nullable Process starter;
    private @Nullable ControlConnection agent;
    private ControlRelay.@Nullable Far relay;

    RemoteHost(String login, List<Integer> pes, PeCommandLine command, Common common) {
        this.command = command;
        this.login = login;
        this.pes = pes;
        this.common = common;
        this.silence = new HeartbeatTimer(common.limit());
    }

    @Override
    public String name() {
        return HostList.withoutUser(login);
    }

    @Override
    public List<Integer> pes() {
        return pes;
    }

    @Override
    public Optional<ControlConnection.Handler> agentHandler() {
        return Optional.of(this);
    }

    private Context job() {
        return Objects.requireNonNull(context);
    }

    private List<String> addresses() {
        return common.addresses().stream().map(InetAddress::getHostAddress).toList();
    }

    @Override
    public void open(Context job, int index) throws IOException {
        context = job;
        List<String> needed = command.classPath().stream()
                .map(entry -> entry.replaceFirst("/\\*$", ""))
                .filter(entry -> Files.exists(Path.of(entry)))
                .toList();
        LaunchSpec orders = new LaunchSpec(
                job.secret().text(),
                addresses(),
                job.port(),
                common.limit().toMillis(),
                index,
                name(),
                job.nPes(),
                pes,
                needed,
                common.landmarks(),
                command);
        if (!common.agent().starter().passesInput()) {
            ordersFile = Optional.of(common.agent().newOrdersFile());
            orders.writeTo(Files.newOutputStream(ordersFile.get()));
        }
        Process process =
                common.agent().on(login, ordersFile).redirectErrorStream(true).start();
        starter = process;
        DaemonThreads.start("jshmem-orders", () -> {
            try (OutputStream input = process.getOutputStream()) {
                if (ordersFile.isEmpty()) {
                    orders.writeTo(input);
                }
            } catch (IOException starterHasExited) {
                // Its last words say why.
            }
        });
        DaemonThreads.start("jshmem-starter", () -> watchStarter(process));
        tick();
    }

    /** Keeps ssh's or srun's last words. Banners and warnings are shown only if they turn out to be the last. */
    private void watchStarter(Process process) {
        Deque<String> lastLines = new ArrayDeque<>();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (!line.isBlank() && lastLines.add(line.strip()) && lastLines.size() > KEPT_LINES) {
                    lastLines.removeFirst();
                }
            }
        } catch (IOException closed) {
            // The same as the output's end.
        }
        int status = process.onExit().join().exitValue();
        job().schedule(Duration.ZERO, () -> {
            if (agent == null) {
                boolean wrongSetting = status == JobOutcome.USAGE
                        && lastLines.stream().anyMatch(line -> line.startsWith(Agent.COMPLAINT));
                lose(
                        wrongSetting ? JobOutcome.USAGE : JobOutcome.FAILED,
                        "cannot start PEs on " + name() + ": " + explain(status, List.copyOf(lastLines)));
            }
        });
    }

    private String explain(int status, List<String> lastLines) {
        for (String line : lastLines) {
            if (line.startsWith(Agent.COMPLAINT)) {
                return line.substring(Agent.COMPLAINT.length());
            }
        }
        String words = String.join("; ", lastLines);
        String mend = "";
        if (words.contains(common.agent().script().toString())
                || words.contains(common.agent().typedScript().toString())) {
            mend = ". jshmem must be installed at the same path on every host";
        } else if (common.agent().starter() instanceof SchedulerShell) {
            mend = ". If this job may not start tasks that way, use --launch-agent ssh";
        } else if (words.contains("Permission denied") || words.contains("Host key verification failed")) {
            mend = ". `ssh " + login + " true` must work without a question";
        }
        return common.agent().starter().program() + " exited with status " + status + (words.isEmpty() ? "" : ": ")
                + words.replaceFirst("\\.$", "") + mend;
    }

    private void tick() {
        if (over.isDone()) {
            return;
        }
        String waited = common.limit().toSeconds() + " s (control.timeout)";
        if (!silence.tick()) {
            send(ControlFrame.of(ControlFrame.Type.HEARTBEAT, 0));
            job().schedule(HeartbeatTimer.TICK, this::tick);
        } else if (agent == null) {
            lose("cannot start PEs on " + name() + ": its agent did not call within " + waited + ". Either "
                    + common.agent().starter().program() + " hangs, or the host cannot reach TCP port " + job().port()
                    + " at "
                    + String.join(", ", addresses()) + "; choose a network with --control-iface");
        } else {
            lose("lost " + name() + ": it has been silent for " + waited
                    + ", so the link is cut, the host is down, or the path has a smaller MTU than the interfaces");
        }
    }

    private void lose(String message) {
        lose(JobOutcome.FAILED, message);
    }

    private void lose(int status, String message) {
        if (finish(false)) {
            job().onLost(this, status, message);
        }
    }

    private boolean finish(boolean cleanly) {
        if (agent != null) {
            agent.close();
        }
        return over.complete(cleanly);
    }

    @Override
    public void onJoin(ControlConnection peer) {
        if (agent != null || over.isDone()) {
            peer.close();
            return;
        }
        agent = peer;
        relay = new ControlRelay.Far(peer, job().hub());
        silence.heard();
        job().onReady();
    }

    @Override
    public void onFrame(ControlConnection peer, ControlFrame frame) {
        if (!peer.equals(agent) || over.isDone()) {
            return;
        }
        silence.heard();
        switch (frame.type()) {
            case OUTPUT, ERROR_OUTPUT ->
                outputWriter.execute(() -> {
                    OutputSink.Stream stream =
                            frame.type() == ControlFrame.Type.OUTPUT ? OutputSink.Stream.OUT : OutputSink.Stream.ERR;
                    job().onOutput(frame.number(), stream, frame.data());
                    peer.send(ControlFrame.of(ControlFrame.Type.CREDIT, 0));
                });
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
    public void start(InetSocketAddress hub) {
        ControlConnection peer = Objects.requireNonNull(agent);
        // An agent on the launcher's own host may have called an address that other hosts cannot reach.
        String address = peer.isOnServersHost() ? hub.getAddress().getHostAddress() : "";
        peer.send(new ControlFrame(ControlFrame.Type.START, 0, address.getBytes(UTF_8)));
        if (pes.getFirst() == 0) {
            DaemonThreads.start("jshmem-input", () -> forwardInput(peer));
        }
    }

    private void forwardInput(ControlConnection peer) {
        byte[] buffer = new byte[INPUT_CHUNK_BYTES];
        try {
            for (int count = System.in.read(buffer); count > 0; count = System.in.read(buffer)) {
                inputCredit.acquireUninterruptibly();
                peer.send(new ControlFrame(ControlFrame.Type.INPUT, 0, Arrays.copyOf(buffer, count)));
            }
        } catch (IOException unreadable) {
            // As under nohup: PE 0 sees the end of its input.
        }
        peer.send(ControlFrame.of(ControlFrame.Type.INPUT, 0));
    }

    @Override
    public void signal(ProcessSignal signal) {
        send(ControlFrame.of(ControlFrame.Type.SIGNAL, signal.ordinal()));
        if (signal == ProcessSignal.TERM) {
            silence.lowerTo(FORCED_SILENCE_LIMIT);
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
        ordersFile.ifPresent(file -> {
            boolean _ = file.toFile().delete();
        });
        if (starter != null) {
            if (cleanly) {
                Uninterruptibly.await(starter::waitFor, STARTER_EXIT_LIMIT);
            }
            // A script that stands in for ssh may have the real one as a child.
            List<ProcessHandle> children =
                    starter.isAlive() && agent == null ? starter.descendants().toList() : List.of();
            starter.toHandle().destroy();
            children.forEach(ProcessHandle::destroy);
            Uninterruptibly.await(starter::waitFor, STARTER_EXIT_LIMIT);
            starter.toHandle().destroyForcibly();
        }
    }
}
