package io.jshmem.runtime.job.launch;

import static java.util.Objects.requireNonNull;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.job.control.ControlConnection;
import io.jshmem.runtime.job.control.ControlFrame;
import io.jshmem.runtime.job.control.ControlServer;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.job.control.JobSecret;
import io.jshmem.runtime.profile.ProfileMessage;
import io.jshmem.runtime.profile.report.ProfileCollector;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job once, from preparing the first host to deleting the last file. The thread that calls {@link #run} owns all
 * state. The first failure decides the outcome, and the PEs then have one second to exit before they are terminated.
 */
public final class JobSupervisor {
    private static final Duration TERM_DELAY = Duration.ofSeconds(1);
    private static final Duration KILL_DELAY = Duration.ofMillis(400);

    /** After a time-out nothing is urgent, so shutdown hooks get long enough also on a busy host. */
    private static final Duration KILL_DELAY_AFTER_TIME_OUT = Duration.ofSeconds(2);

    private static final Duration DUMP_POLL_INTERVAL = Duration.ofMillis(500);
    private static final int MAX_DUMP_POLLS = 6;
    private static final Duration GIVE_UP_DELAY = Duration.ofSeconds(3);
    private static final Duration EXIT_REPORT_TIMEOUT = Duration.ofSeconds(20);
    private static final int NOBODY = -1;
    private static final int KILLED = 128 + 9;
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 6, "SIGABRT", 7, "SIGBUS", 9, "SIGKILL", 10, "SIGUSR1", 11, "SIGSEGV", 15,
            "SIGTERM");

    private final List<JobHost> hosts;
    private final Duration controlTimeout;
    private final int nPes;
    private final ShutdownOutputFilter output;
    private final JobSecret secret = JobSecret.random();
    private final LastErrorLines lastErrors = new LastErrorLines();
    private final EventLoop loop = new EventLoop();
    private final Context context = new Context();
    private final Coordinator coordinator;
    private final ProfileCollector profile;
    private final int[] statuses;
    private final BitSet running = new BitSet();
    private final BitSet exited = new BitSet();
    private final BitSet unfinalized = new BitSet();
    private final BitSet askedForStacks = new BitSet();
    private InetAddress coordinatorAddress = InetAddress.getLoopbackAddress();
    private Runnable afterStart = () -> {};
    private @Nullable ControlServer agents;
    private int readyHosts;
    private int failedPe = NOBODY;
    private int exitedPe = NOBODY;
    private boolean terminating;
    private boolean closing;
    private boolean closed;
    private @Nullable JobOutcome outcome;
    private volatile @Nullable String outputFailure;

    /**
     * Creates a job whose PEs run in {@code directory}.
     *
     * @throws ShmemException if the settings name a trace file that cannot be written
     */
    public JobSupervisor(List<JobHost> hosts, Settings settings, Path directory, OutputSink output) {
        this.hosts = hosts;
        this.controlTimeout = settings.duration(Setting.CONTROL_TIMEOUT);
        this.output = new ShutdownOutputFilter(output);
        this.nPes = hosts.stream().mapToInt(host -> host.pes().size()).sum();
        this.statuses = new int[nPes];
        this.coordinator = new Coordinator(nPes, context);
        this.profile = new ProfileCollector(nPes, directory.toAbsolutePath());
        if (settings.isSet(Setting.TRACE)) {
            try {
                profile.openTrace(
                        Path.of(settings.text(Setting.TRACE)).toAbsolutePath().toString());
            } catch (IOException e) {
                throw new ShmemException(String.valueOf(e.getMessage()), e);
            }
        }
    }

    /**
     * Listens for the agents of other hosts until the job ends. Call it before {@link #run}.
     *
     * @throws IOException if the job cannot listen there
     */
    public void listen(InetSocketAddress address) throws IOException {
        agents = new ControlServer(address, secret, controlTimeout, loop, context);
    }

    /** Runs the job to its end. An interrupt ends it early, and the flag is kept. */
    public JobOutcome run(Optional<Duration> timeout) {
        timeout.ifPresent(limit -> loop.schedule(limit, () -> timeOut(limit)));
        try (ControlServer _ = agents) {
            try {
                openHosts();
                runUntil(() -> running.isEmpty() && (outcome != null || exited.cardinality() == nPes));
            } finally {
                closeHosts();
            }
        }
        String profileReport = profile.close();
        try {
            output.finish(askedForStacks, profileReport);
        } catch (IOException e) {
            outputFailure = "cannot pass on the job's output: " + e.getMessage();
        }
        if (outcome == null || outcome.status() == 0) {
            Optional<String> loss = profile.failure().or(() -> Optional.ofNullable(outputFailure));
            return new JobOutcome(loss.isPresent() ? JobOutcome.FAILED : 0, loss);
        }
        return new JobOutcome(outcome.status(), outcome.failure().map(this::withAdvice));
    }

    private String withAdvice(String failure) {
        if (failedPe != NOBODY && requireNonNull(outcome).status() == KILLED) {
            return failure
                    + ". If the kernel did that for lack of memory, lower -J-Xmx or --heap, or run fewer PEs on that host";
        }
        return failedPe != NOBODY && output.ranOutOfMemory(failure)
                ? failure + ". The Java heap of a PE is full; raise it with -J-Xmx, as in -J-Xmx8g"
                : failure;
    }

    /** After {@link #run}, returns the last error output of the PE whose exit status failed the job, or an empty string. */
    String lastErrorsBeforeExit() {
        return lastErrors.of(exitedPe);
    }

    /** Ends the job early, from any thread. */
    public void cancel(String reason) {
        loop.execute(() -> end(JobOutcome.failed(JobOutcome.INTERRUPTED, reason), Duration.ZERO));
    }

    /** Sends every PE a signal that does not end it, from any thread. */
    public void signal(ProcessSignal signal) {
        loop.execute(() -> hosts.forEach(host -> host.signal(signal)));
    }

    /** Runs a task once the PEs have been started, on the job's thread. Call it before {@link #run}. */
    public void whenStarted(Runnable task) {
        afterStart = task;
    }

    /** The event loop keeps running meanwhile, because it carries the last output of other hosts. */
    private void closeHosts() {
        closing = true;
        hosts.forEach(host -> host.signal(ProcessSignal.KILL));
        Thread closer = DaemonThreads.start("jshmem-closer", () -> {
            try {
                hosts.forEach(JobHost::close);
            } finally {
                loop.execute(() -> closed = true);
            }
        });
        runUntil(() -> closed);
        DaemonThreads.join(closer, GIVE_UP_DELAY);
    }

    private void runUntil(BooleanSupplier done) {
        boolean interrupted = false;
        while (!done.getAsBoolean()) {
            try {
                loop.runNext();
            } catch (InterruptedException e) {
                interrupted = true;
                cancel("the job was interrupted");
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void openHosts() {
        for (int index = 0; index < hosts.size() && outcome == null; index++) {
            try {
                hosts.get(index).open(context, index);
            } catch (IOException e) {
                cannotStart(hosts.get(index), e);
            }
        }
    }

    private void startHosts() {

        for (int index = 0; index < hosts.size() && outcome == null; index++) {
            JobHost host = hosts.get(index);
            try {
                host.start(coordinatorAddress);
                host.pes().forEach(running::set);
            } catch (IOException e) {
                cannotStart(host, e);
            }
        }
        afterStart.run();
    }

    private void cannotStart(JobHost host, IOException cause) {
        fail(JobOutcome.FAILED, "cannot start PEs on " + host.name() + ": " + PeProcesses.explain(cause));
    }

    /**
     * Also applies after the PEs have exited with status 0, because a job is not over until its output has been read.
     */
    private void timeOut(Duration limit) {
        if (outcome == null || outcome.status() == 0) {
            String seconds =
                    BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString();
            outcome = JobOutcome.failed(JobOutcome.TIMED_OUT, "the job timed out after " + seconds + " s");
            if (!closing) {
                askedForStacks.or(running);
                output.expectDumps();
                hosts.forEach(host -> host.signal(ProcessSignal.QUIT));
                awaitDumps(MAX_DUMP_POLLS);
            }
        }
    }

    /** After the last dump has begun, it gets one more interval to finish. */
    private void awaitDumps(int pollsLeft) {
        boolean last = pollsLeft == 0 || output.dumps() >= askedForStacks.cardinality();
        loop.schedule(DUMP_POLL_INTERVAL, last ? this::terminatePes : () -> awaitDumps(pollsLeft - 1));
    }

    private void fail(int status, String message) {
        end(JobOutcome.failed(status, message), TERM_DELAY);
    }

    private void end(JobOutcome decided, Duration grace) {
        if (outcome == null) {
            outcome = decided;
            output.hideSecondaryTraces();
            decided.failure().ifPresent(message -> coordinator.end(ControlFrame.abort(message)));
            loop.schedule(grace, this::terminatePes);
        }
    }

    private void terminatePes() {
        terminating = true;
        output.hideSecondaryTraces();
        hosts.forEach(host -> host.signal(ProcessSignal.TERM));
        boolean timedOut = requireNonNull(outcome).status() == JobOutcome.TIMED_OUT;
        loop.schedule(
                timedOut ? KILL_DELAY_AFTER_TIME_OUT : KILL_DELAY,
                () -> hosts.forEach(host -> host.signal(ProcessSignal.KILL)));
        loop.schedule(GIVE_UP_DELAY, running::clear);
    }

    private void failBecauseOf(int pe, int status, String message) {
        if (outcome == null) {
            failedPe = pe;
            output.setFailedPe(pe);
            fail(status, message);
        }
    }

    /**
     * Evaluates a PE's exit once both its process and its connection have ended, so that its last frame has been
     * received.
     */
    private void evaluateExit(int pe) {
        if (!exited.get(pe) || coordinator.isConnected(pe)) {
            return;
        }
        running.clear(pe);
        int status = statuses[pe];
        if (outcome != null) {
            if (pe == failedPe && status != 0 && !terminating) {
                outcome = new JobOutcome(status, outcome.failure());
            }
        } else if (status != 0) {
            String signal = SIGNALS.get(status - 128);
            String how = signal == null
                    ? " exited with status " + status
                    : " was killed by " + signal + " (status " + status + ")";
            exitedPe = signal == null ? pe : NOBODY;
            failBecauseOf(pe, status, describe(pe) + how);
        } else if (unfinalized.get(pe)) {
            failBecauseOf(
                    pe, JobOutcome.FAILED, describe(pe) + " exited without finalize; use Shmem.run, or call close()");
        } else if (coordinator.awaits(pe)) {
            failBecauseOf(
                    pe,
                    JobOutcome.FAILED,
                    describe(pe) + " exited without calling init, while other PEs wait for it there");
        }
    }

    private String describe(int pe) {
        return "PE " + pe + " on " + hostOf(pe);
    }

    private String hostOf(int pe) {
        return hosts.stream()
                .filter(host -> host.pes().contains(pe))
                .findFirst()
                .orElseThrow()
                .name();
    }

    /** Applies the events of the hosts, the coordinator and the server to the job's state. Any thread may report for a host. */
    public final class Context implements PeProcesses.Observer, Coordinator.Owner, ControlConnection.Handler {
        public JobSecret secret() {
            return secret;
        }

        public int nPes() {
            return nPes;
        }

        /** Returns the port on which the job listens for agents. */
        public int port() {
            return ((InetSocketAddress) requireNonNull(agents).address()).getPort();
        }

        /** Returns the handler for the PEs' frames, which only the job's thread may call. */
        public ControlConnection.Handler coordinator() {
            return coordinator;
        }

        /** Runs a task on the job's thread. */
        public void schedule(Duration delay, Runnable task) {
            loop.schedule(delay, task);
        }

        /** The host can start its PEs. */
        public void onReady() {
            loop.execute(() -> {
                if (++readyHosts == hosts.size()) {
                    startHosts();
                }
            });
        }

        /** Contact with the host is lost. This fails even a job that has ended with status 0, whose last output may be missing. */
        public void onLost(JobHost host, int status, String message) {
            loop.execute(() -> {
                host.pes().forEach(running::clear);
                if (outputFailure == null) {
                    outputFailure = message;
                }
                fail(status, message);
            });
        }

        void onInputFailure(String message) {
            loop.execute(() -> fail(JobOutcome.FAILED, message));
        }

        @Override
        public void onOutput(int pe, OutputSink.Stream stream, byte[] text) {
            lastErrors.add(pe, stream, text);
            try {
                output.write(pe, stream, text);
            } catch (IOException e) {
                String message = "cannot pass on the job's output: " + e.getMessage();
                if (outputFailure == null) {
                    outputFailure = message;
                    loop.execute(() -> end(JobOutcome.failed(JobOutcome.FAILED, message), Duration.ZERO));
                }
            }
        }

        @Override
        public void onExit(int pe, int status) {
            loop.execute(() -> {
                statuses[pe] = status;
                exited.set(pe);
                evaluateExit(pe);
            });
        }

        @Override
        public void onAbort(ControlConnection peer, String reason) {
            int pe = peer.client().number();
            failBecauseOf(pe, JobOutcome.FAILED, Coordinator.describeFailure(pe, hostOf(pe), reason));
        }

        @Override
        public void onGlobalExit(int pe, int status) {
            coordinator.end(ControlFrame.withStatus(ControlFrame.Type.GLOBAL_EXIT, pe, status));
            end(JobOutcome.of(status), TERM_DELAY);
        }

        @Override
        public void onDisconnect(ControlConnection peer, boolean finalized) {
            int pe = peer.client().number();
            unfinalized.set(pe, !finalized);
            evaluateExit(pe);
            if (!finalized) {
                // The exit status gives a better message, and nearly always arrives soon.
                loop.schedule(
                        EXIT_REPORT_TIMEOUT,
                        () -> fail(JobOutcome.FAILED, describe(pe) + " lost its control connection"));
            }
        }

        @Override
        public void onProfile(int pe, byte[] message) throws IOException {
            profile.accept(pe, ProfileMessage.decode(message));
        }

        @Override
        public void onExchangeBegun() {
            exited.stream().forEach(JobSupervisor.this::evaluateExit);
        }

        @Override
        public void onJoin(ControlConnection peer) {
            // An agent on the launcher's host can reach every address, even a container bridge's, so another agent's
            // choice is preferred.
            if (peer.client().isAgent()
                    && (!peer.client().isOnServersHost() || coordinatorAddress.isLoopbackAddress())) {
                coordinatorAddress = peer.client().serverAddress();
            }
            handlerOf(peer).onJoin(peer);
        }

        @Override
        public void onFrame(ControlConnection peer, ControlFrame frame) {
            handlerOf(peer).onFrame(peer, frame);
        }

        @Override
        public void onClose(ControlConnection peer) {
            handlerOf(peer).onClose(peer);
        }

        private ControlConnection.Handler handlerOf(ControlConnection peer) {
            int index = peer.client().number();
            boolean known = peer.client().isAgent() && index >= 0 && index < hosts.size();
            return known && hosts.get(index) instanceof ControlConnection.Handler remote ? remote : coordinator;
        }
    }
}
