package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.BitSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Filters what JVMs print while a job ends, and passes all other output on unchanged. It hides the stack traces of PEs
 * that only reacted to another PE's failure, and collects thread dumps for one summary.
 */
final class ShutdownOutputFilter implements OutputSink {
    private static final int NOBODY = -1;
    private static final Pattern SECONDARY_FAILURE =
            Pattern.compile("Exception in thread \".*\" io\\.jshmem\\.(JobAborted|GlobalExit)Exception");

    /** Excludes the kinds of error that a larger Java heap does not fix. */
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("java\\.lang\\.OutOfMemoryError(?!: (unable|Requested|Metaspace|Compressed))");

    private final OutputSink output;
    private final Set<Integer> outOfMemory = ConcurrentHashMap.newKeySet();
    private final ThreadDumpSummary stacks = new ThreadDumpSummary();
    private final Set<Integer> inDump = ConcurrentHashMap.newKeySet();
    private final Set<Integer> inHeapSummary = ConcurrentHashMap.newKeySet();
    private final Set<Integer> inSecondaryTrace = ConcurrentHashMap.newKeySet();
    private volatile boolean ending;
    private volatile boolean dumping;
    private volatile int failedPe = NOBODY;

    ShutdownOutputFilter(OutputSink output) {
        this.output = output;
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

    /** Prints the summary of the thread dumps of the {@code asked} PEs on standard error. */
    void reportDumps(BitSet asked) throws IOException {
        String report = stacks.report(asked);
        if (!report.isEmpty()) {
            output.write(LAUNCHER, Stream.ERR, report.getBytes(ISO_8859_1));
        }
    }

    @Override
    public void write(int pe, Stream stream, byte[] text) throws IOException {
        if (stream == Stream.ERR
                && OUT_OF_MEMORY.matcher(new String(text, ISO_8859_1)).find()) {
            outOfMemory.add(pe);
        }
        if (stream == Stream.OUT ? !dumping : !ending || pe == failedPe) {
            output.write(pe, stream, text);
            return;
        }
        // ISO 8859-1 maps bytes to characters one to one, so any encoding passes through.
        for (String line : new String(text, ISO_8859_1).split("(?<=\n)")) {
            if (stream == Stream.OUT) {
                filterDump(pe, line);
            } else {
                filterSecondaryTrace(pe, line);
            }
        }
    }

    private void filterSecondaryTrace(int pe, String line) throws IOException {
        boolean continues = inSecondaryTrace.contains(pe)
                && (line.startsWith("\t") || line.startsWith("  ") || line.startsWith("Caused by: "));
        if (continues || SECONDARY_FAILURE.matcher(line).lookingAt()) {
            inSecondaryTrace.add(pe);
        } else {
            inSecondaryTrace.remove(pe);
            output.write(pe, Stream.ERR, line.getBytes(ISO_8859_1));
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
