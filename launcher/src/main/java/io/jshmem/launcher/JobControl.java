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

/** Runs a job in the foreground, and passes on to all its hosts the signals that the launcher gets. */
final class JobControl {
    private static final int SHUTDOWN_LIMIT_SECONDS = 5;

    /** Time for the order to stop to leave this process, before that stops too. */
    private static final long STOP_DELAY_MS = 250;

    private final JobSupervisor job;
    private final MergedOutput output;
    private boolean stopping;

    JobControl(JobSupervisor job, MergedOutput output) {
        this.job = job;
        this.output = output;
    }

    /** Returns the exit status. */
    int run(InetSocketAddress listenAddress, Optional<Duration> timeout) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!over.isDone()) {
                job.cancel("the launcher was interrupted");
                over.completeOnTimeout(true, SHUTDOWN_LIMIT_SECONDS, TimeUnit.SECONDS)
                        .join();
            }
        }));
        // Not earlier, since the PEs must inherit from the script that they ignore SIGUSR1.
        job.whenStarted(() -> DaemonThreads.start("jshmem-signals", this::listen));
        try {
            JobOutcome outcome = job.run(listenAddress, timeout);
            outcome.failure().ifPresent(this::report);
            return outcome.status();
        } catch (IOException e) {
            Main.report("cannot listen on " + listenAddress + ": " + e.getMessage());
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
            // The exit status still tells.
        }
    }

    private void listen() {
        OsSignals.listen("USR1", () -> job.signal(ProcessSignal.USR1));
        OsSignals.listen("CONT", () -> setStopping(false));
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
            Main.report("cannot stop, so the job goes on: " + e.getMessage());
            setStopping(false);
        }
    }
}
