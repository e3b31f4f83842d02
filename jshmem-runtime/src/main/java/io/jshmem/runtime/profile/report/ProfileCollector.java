package io.jshmem.runtime.profile.report;

import io.jshmem.runtime.profile.PeStatistics;
import io.jshmem.runtime.profile.Probes;
import io.jshmem.runtime.profile.ProfileMessage;
import io.jshmem.runtime.profile.TraceBatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the PEs' statistics and events, writes the trace file, and has the report ready when the job ends. */
public final class ProfileCollector {
    private final int nPes;
    private final Path directory;
    private final StringBuilder report = new StringBuilder();
    private @Nullable JobStatistics statistics;
    private @Nullable TraceFile trace;
    private @Nullable String failure;
    private boolean closed;

    /** Creates a collector. A relative name of the trace file starts at {@code directory}. */
    public ProfileCollector(int nPes, Path directory) {
        this.nPes = nPes;
        this.directory = directory;
    }

    /**
     * Creates the trace file, unless there is one already.
     *
     * @throws IOException with a message for the user
     */
    public synchronized void openTrace(String name) throws IOException {
        if (trace == null) {
            try {
                trace = new TraceFile(directory.resolve(name));
            } catch (IOException e) {
                throw new IOException(cannotWrite(directory.resolve(name), e), e);
            }
        }
    }

    /**
     * Takes a PE's message. A later failure to write does not end the job; see {@link #failure}.
     *
     * @throws IOException if the trace file cannot be created, or the message does not fit the job
     */
    public synchronized void accept(int pe, ProfileMessage message) throws IOException {
        if (closed) {
            return;
        }
        switch (message) {
            case PeStatistics measured -> add(pe, measured);
            case TraceBatch batch -> {
                openTrace(batch.source().file());
                add(pe, batch);
            }
        }
    }

    /** Completes the trace file, and returns the lines for the user. Later calls return none. */
    public synchronized String close() {
        if (!closed && trace != null) {
            try {
                trace.close();
            } catch (IOException e) {
                failure = cannotWrite(trace.path, e);
            }
            report.append(failure == null ? trace.describe() : "");
        }
        String lines = closed ? "" : report.toString();
        closed = true;
        return lines;
    }

    /** As {@link #close}, for a job without a launcher: it prints the lines, and any failure, on standard error. */
    public synchronized void closeAndPrint() {
        if (!closed) {
            System.err.print(close());
            failure().ifPresent(text -> System.err.println("jshmem: " + text));
        }
    }

    /** Returns why the trace file is incomplete, if it is. */
    public synchronized Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    private void add(int pe, PeStatistics measured) throws IOException {
        for (PeStatistics.Traffic traffic : measured.traffic()) {
            if (traffic.target() < Probes.NO_PE || traffic.target() >= nPes) {
                throw ProfileMessage.malformed("it names PE " + traffic.target() + " in a job of " + nPes);
            }
        }
        JobStatistics job = statistics != null ? statistics : new JobStatistics(nPes);
        job.add(pe, measured);
        statistics = job.isComplete() ? null : job;
        report.append(job.isComplete() ? new StatisticsReport(job).text() : "");
    }

    private void add(int pe, TraceBatch batch) {
        if (trace != null && failure == null) {
            try {
                trace.add(pe, batch);
            } catch (IOException e) {
                failure = cannotWrite(trace.path, e);
            }
        }
    }

    private static String cannotWrite(Path file, IOException cause) {
        return "cannot write the trace to " + file + ": "
                + String.valueOf(cause.getMessage()).replaceFirst(".* \\((.*)\\)$", "$1");
    }
}
