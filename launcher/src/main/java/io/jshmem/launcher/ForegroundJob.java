package io.jshmem.launcher;

import io.jshmem.runtime.host.DaemonThreads;
import io.jshmem.runtime.host.OsSignals;
import io.jshmem.runtime.job.launch.JobOutcome;
import io.jshmem.runtime.job.launch.JobSupervisor;
import io.jshmem.runtime.job.launch.MergedOutput;
import io.jshmem.runtime.job.launch.OutputSink;
import io.jshmem.runtime.job.launch.ProcessSignal;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a job in the foreground, and forwards the signals that the launcher receives to all hosts. */
final class ForegroundJob {
    private static final int SHUTDOWN_TIMEOUT_SECONDS = 5;

    /** How long to wait for the stop request to be sent before this process stops itself. */
    private static final long STOP_DELAY_MS = 250;

    private final JobSupervisor job;
    private final MergedOutput output;
    private boolean stopping;

    ForegroundJob(JobSupervisor job, MergedOutput output) {
        this.job = job;
        this.output = output;
    }

    /** Returns the exit status. */
    int run(Optional<InetSocketAddress> forAgents, Optional<Duration> timeout) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!over.isDone()) {
                job.cancel("the launcher was interrupted");
                over.completeOnTimeout(true, SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                        .join();
            }
        }));
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        job.whenStarted(() -> started.complete(true));
        DaemonThreads.start("jshmem-signals", () -> listen(started));
        try {
            if (forAgents.isPresent()) {
                job.listen(forAgents.get());
            }
            JobOutcome outcome = job.run(timeout);
            outcome.failure().ifPresent(this::report);
            return outcome.status();
        } catch (IOException e) {
            Main.report("cannot listen on " + forAgents.orElseThrow() + ": " + e.getMessage());
            return JobOutcome.FAILED;
        } finally {
            over.complete(true);
        }
    }

    private void report(String failure) {
        try {
            byte[] line = (Main.reported(failure) + "\n").getBytes(System.err.charset());
            output.write(OutputSink.LAUNCHER, OutputSink.Stream.ERR, line);
        } catch (IOException nobodyReads) {
            // The exit status still reports the failure.
        }
    }

    private void listen(CompletableFuture<Boolean> started) {
        // The first handler is slow to install, which is best done before the PEs need the cores.
        OsSignals.listen("CONT", () -> setStopping(false));
        // The PEs must inherit from the script that SIGUSR1 and SIGUSR2 are ignored.
        started.join();
        OsSignals.listenForWarnings(() -> job.signal(ProcessSignal.USR1));
        OsSignals.listen("TSTP", () -> {
            setStopping(true);
            CompletableFuture.delayedExecutor(STOP_DELAY_MS, TimeUnit.MILLISECONDS)
                    .execute(this::stopSelf);
        });
    }

    private synchronized void setStopping(boolean stop) {
        stopping = stop;
        job.signal(stop ? ProcessSignal.STOP : ProcessSignal.CONT);
    }

    private synchronized void stopSelf() {
        try {
            if (stopping) {
                new ProcessBuilder(
                                "/bin/sh",
                                "-c",
                                "kill -s STOP " + ProcessHandle.current().pid())
                        .start();
            }
        } catch (IOException e) {
            Main.report("cannot suspend the launcher, so the job continues: " + e.getMessage());
            setStopping(false);
        }
    }
}
