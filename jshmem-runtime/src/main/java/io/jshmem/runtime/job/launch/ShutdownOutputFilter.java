package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.BitSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tidies what JVMs print as a job ends, and passes all else on untouched. It hides the traces of PEs that only heard of
 * another's failure, and keeps thread dumps for one report.
 */
final class ShutdownOutputFilter implements OutputSink {
    private static final int NOBODY = -1;
    private static final Pattern ECHO =
            Pattern.compile("Exception in thread \".*\" io\\.jshmem\\.(JobAborted|GlobalExit)Exception");

    /** The kinds that a larger Java heap does not help are left out. */
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("java\\.lang\\.OutOfMemoryError(?!: (unable|Requested|Metaspace|Compressed))");

    private final OutputSink output;
    private final Set<Integer> outOfMemory = ConcurrentHashMap.newKeySet();
    private final ThreadDumpSummary stacks = new ThreadDumpSummary();
    private final Set<Integer> inDump = ConcurrentHashMap.newKeySet();
    private final Set<Integer> inHeapSummary = ConcurrentHashMap.newKeySet();
    private final Set<Integer> inEcho = ConcurrentHashMap.newKeySet();
    private volatile boolean ending;
    private volatile boolean dumping;
    private volatile int culprit = NOBODY;

    ShutdownOutputFilter(OutputSink output) {
        this.output = output;
    }

    void blame(int pe) {
        culprit = pe;
    }

    /** Tells whether the failure, or the error output of the PE that is to blame for it, shows a full Java heap. */
    boolean ranOutOfMemory(String failure) {
        return outOfMemory.contains(culprit) || OUT_OF_MEMORY.matcher(failure).find();
    }

    void expectEchoes() {
        ending = true;
    }

    void expectDumps() {
        dumping = true;
    }

    /** Returns how many PEs have begun their dump. */
    int dumps() {
        return stacks.pes();
    }

    /** Reports the dumps that were {@code asked} for, on standard error. */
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
        if (stream == Stream.OUT ? !dumping : !ending || pe == culprit) {
            output.write(pe, stream, text);
            return;
        }
        // ISO 8859-1 maps bytes to characters one to one, so any encoding passes through.
        for (String line : new String(text, ISO_8859_1).split("(?<=\n)")) {
            if (stream == Stream.OUT) {
                filterDump(pe, line);
            } else {
                filterEcho(pe, line);
            }
        }
    }

    private void filterEcho(int pe, String line) throws IOException {
        boolean continues = inEcho.contains(pe)
                && (line.startsWith("\t") || line.startsWith("  ") || line.startsWith("Caused by: "));
        if (continues || ECHO.matcher(line).lookingAt()) {
            inEcho.add(pe);
        } else {
            inEcho.remove(pe);
            output.write(pe, Stream.ERR, line.getBytes(ISO_8859_1));
        }
    }

    private void filterDump(int pe, String line) throws IOException {
        // A write of the program that had blocked may land right before the dump, in the same line.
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
