package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jshmem.runtime.job.control.PeListFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** Holds the stack traces of the PEs' uncaught exceptions, and prints those with equal frames once. */
final class StackTraceMerger {
    private static final Pattern SECONDARY_FAILURE =
            Pattern.compile("Exception in thread \".*\" io\\.jshmem\\.(JobAborted|GlobalExit)Exception");

    private static final int MAX_HELD_CHARS = 16 << 20;

    /** What one PE printed for one exception. */
    private record Trace(int pe, StringBuilder text) {
        /** A message may have several lines, so any line before a frame belongs to it. */
        boolean continuesWith(String line) {
            int lastLine = text.lastIndexOf("\n", text.length() - 2) + 1;
            return text.charAt(text.length() - 1) != '\n'
                    || line.startsWith("\t")
                    || line.startsWith("Caused by: ")
                    || (text.charAt(lastLine) != '\t' && !line.startsWith("Exception in thread "));
        }

        List<String> frames() {
            return text.toString().lines().filter(Trace::isFrame).toList();
        }

        /** Returns the other lines, without the PE's own number, which {@code Shmem.run} adds. */
        List<String> messages() {
            return text.toString()
                    .lines()
                    .filter(line -> !isFrame(line))
                    .map(line -> line.replace(": PE " + pe + " failed: ", ": "))
                    .toList();
        }

        private static boolean isFrame(String line) {
            return line.startsWith("\t")
                    && (line.strip().startsWith("at ") || line.strip().startsWith("... "));
        }
    }

    private final OutputSink output;
    private final List<Trace> held = new ArrayList<>();
    private final Map<Integer, Trace> unfinished = new HashMap<>();
    private int heldChars;

    StackTraceMerger(OutputSink output) {
        this.output = output;
    }

    /** Takes a line of a PE's error output if it continues a trace, or if it {@code begins} one, and tells whether it did. */
    synchronized boolean take(int pe, String line, boolean begins) {
        Trace trace = unfinished.remove(pe);
        if (heldChars > MAX_HELD_CHARS) {
            return false;
        }
        if (trace == null || !trace.continuesWith(line)) {
            if (!begins) {
                return false;
            }
            trace = new Trace(pe, new StringBuilder());
            held.add(trace);
        }
        trace.text.append(line);
        heldChars += line.length();
        unfinished.put(pe, trace);
        return true;
    }

    synchronized boolean isEmpty() {
        return held.isEmpty();
    }

    /** Prints the traces. Those of a {@code bystander} that only say that the job has ended are left out. */
    synchronized void print(IntPredicate bystander) throws IOException {
        Map<List<String>, List<Trace>> groups = new LinkedHashMap<>();
        for (Trace trace : held) {
            if (!bystander.test(trace.pe)
                    || !SECONDARY_FAILURE.matcher(trace.text).lookingAt()) {
                groups.computeIfAbsent(trace.frames(), _ -> new ArrayList<>()).add(trace);
            }
        }
        held.clear();
        unfinished.clear();
        heldChars = 0;
        for (List<Trace> group : groups.values()) {
            print(group);
        }
    }

    private void print(List<Trace> group) throws IOException {
        Trace first = group.getFirst();
        BitSet all = new BitSet();
        Map<List<String>, BitSet> byMessages = new LinkedHashMap<>();
        for (Trace trace : group) {
            all.set(trace.pe);
            byMessages.computeIfAbsent(trace.messages(), _ -> new BitSet()).set(trace.pe);
        }
        if (all.cardinality() > 1) {
            write(
                    OutputSink.LAUNCHER,
                    PeListFormat.of(all) + " failed with the same stack trace. On PE " + first.pe + ":\n");
        }
        write(first.pe, first.text.toString());
        byMessages.remove(first.messages());
        for (Map.Entry<List<String>, BitSet> other : byMessages.entrySet()) {
            write(
                    OutputSink.LAUNCHER,
                    "On " + PeListFormat.of(other.getValue()) + ": " + String.join("\n  ", other.getKey()) + "\n");
        }
    }

    private void write(int pe, String text) throws IOException {
        output.write(pe, OutputSink.Stream.ERR, text.getBytes(ISO_8859_1));
    }
}
