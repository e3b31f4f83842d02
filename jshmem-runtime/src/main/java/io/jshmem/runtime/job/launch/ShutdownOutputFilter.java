package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Filters what JVMs print while a job ends, and passes all other output on unchanged. It hides the stack traces of PEs
 * that only reacted to another PE's failure, prints equal ones once, and collects thread dumps for one summary.
 */
final class ShutdownOutputFilter implements OutputSink {
    private static final int NOBODY = -1;
    private static final String MAIN_TRACE = "Exception in thread \"main\" ";
    /** An exception in the main thread nearly always ends the job within this time. */
    private static final long HOLD_MS = 1000;

    /** Excludes the kinds of error that a larger Java heap does not fix. */
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("java\\.lang\\.OutOfMemoryError(?!: (unable|Requested|Metaspace|Compressed))");

    private final OutputSink output;
    private final Set<Integer> outOfMemory = ConcurrentHashMap.newKeySet();
    private final ThreadDumpSummary stacks = new ThreadDumpSummary();
    private final Set<Integer> inDump = ConcurrentHashMap.newKeySet();
    private final Set<Integer> inHeapSummary = ConcurrentHashMap.newKeySet();
    private final StackTraceMerger traces;
    private volatile boolean ending;
    private volatile boolean dumping;
    private volatile int failedPe = NOBODY;

    ShutdownOutputFilter(OutputSink output) {
        this.output = output;
        this.traces = new StackTraceMerger(output);
    }

    void setFailedPe(int pe) {
        failedPe = pe;
    }

    /** Returns whether the failure, or the error output of the PE that caused it, shows a full Java heap. */
    boolean ranOutOfMemory(String failure) {
        return outOfMemory.contains(failedPe) || OUT_OF_MEMORY.matcher(failure).find();
    }

    void hideSecondaryTraces() {
        ending = true;
    }

    void expectDumps() {
        dumping = true;
    }

    /** Returns how many PEs have begun their dump. */
    int dumps() {
        return stacks.pes();
    }

    /** Prints on standard error the stack traces, the thread dumps of the {@code asked} PEs, and the profile's report. */
    void finish(BitSet asked, String profileReport) throws IOException {
        traces.print(pe -> ending && pe != failedPe);
        for (byte[] report :
                List.of(stacks.report(asked).getBytes(ISO_8859_1), profileReport.getBytes(System.err.charset()))) {
            if (report.length > 0) {
                output.write(LAUNCHER, Stream.ERR, report);
            }
        }
    }

    @Override
    public void write(int pe, Stream stream, byte[] text) throws IOException {
        if (stream == Stream.ERR
                && OUT_OF_MEMORY.matcher(new String(text, ISO_8859_1)).find()) {
            outOfMemory.add(pe);
        }
        if (stream == Stream.OUT
                ? !dumping
                : !ending && traces.isEmpty() && !new String(text, ISO_8859_1).contains(MAIN_TRACE)) {
            output.write(pe, stream, text);
            return;
        }
        // ISO 8859-1 maps bytes to characters one to one, so any encoding passes through.
        for (String line : new String(text, ISO_8859_1).split("(?<=\n)")) {
            if (stream == Stream.OUT) {
                filterDump(pe, line);
            } else {
                filterTrace(pe, line);
            }
        }
    }

    /** While the job runs, only the trace of a main thread is held, and not for long. */
    private void filterTrace(int pe, String line) throws IOException {
        boolean begins = line.startsWith(ending ? "Exception in thread \"" : MAIN_TRACE);
        if (!traces.take(pe, line, begins)) {
            output.write(pe, Stream.ERR, line.getBytes(ISO_8859_1));
        } else if (begins && !ending) {
            CompletableFuture.delayedExecutor(HOLD_MS, TimeUnit.MILLISECONDS).execute(this::printUnlessEnding);
        }
    }

    private void printUnlessEnding() {
        try {
            if (!ending) {
                traces.print(_ -> false);
            }
        } catch (IOException nobodyReads) {
            // The PEs' next output meets the same failure, and reports it.
        }
    }

    private void filterDump(int pe, String line) throws IOException {
        // A blocked write of the program may complete right before the dump, on the same line.
        int start = line.indexOf("Full thread dump ");
        if (start >= 0 && !inDump.contains(pe)) {
            inDump.add(pe);
            if (start > 0) {
                output.write(pe, Stream.OUT, line.substring(0, start).getBytes(ISO_8859_1));
            }
        }
        if (inDump.contains(pe)) {
            stacks.add(pe, line.stripTrailing());
            // A dump ends with a summary of the heap and a blank line.
            if (line.strip().equals("Heap")) {
                inHeapSummary.add(pe);
            } else if (line.isBlank() && inHeapSummary.remove(pe)) {
                inDump.remove(pe);
            }
        } else if (!line.matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\s*")) {
            output.write(pe, Stream.OUT, line.getBytes(ISO_8859_1));
        }
    }
}
