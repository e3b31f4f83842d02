package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.job.control.PeListFormat;
import io.jshmem.runtime.profile.CallSite;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Extracts the stacks of the program's own threads from the JVMs' thread dumps, and merges equal ones. */
final class ThreadDumpSummary {
    private static final Pattern PROGRAM_THREAD = Pattern.compile("(\".*\") #\\d+ \\[\\d+] prio=.*");
    private static final Pattern FRAME = Pattern.compile("\tat ([^(]*)\\.[^.(]*\\(.*");

    /** For each PE, its stacks as lines, each with a title first. */
    private final Map<Integer, List<List<String>>> byPe = new TreeMap<>();

    private final Map<Integer, List<String>> unfinished = new HashMap<>();

    /** Takes a line of a PE's dump, without its line end. */
    synchronized void add(int pe, String line) {
        List<List<String>> stacks = byPe.computeIfAbsent(pe, _ -> new ArrayList<>());
        Matcher thread = PROGRAM_THREAD.matcher(line);
        if (line.isBlank()) {
            unfinished.remove(pe);
        } else if (line.startsWith("Found one Java-level deadlock")
                || (thread.matches() && !line.startsWith("\"DestroyJavaVM\""))) {
            stacks.add(new ArrayList<>(List.of(thread.matches() ? ", thread " + thread.group(1) + ":" : ": " + line)));
            unfinished.put(pe, stacks.getLast());
        } else if (unfinished.containsKey(pe) && !line.contains("java.lang.Thread.State:")) {
            unfinished.get(pe).add(line.replaceAll("<0x\\p{XDigit}+> ", ""));
        }
    }

    synchronized int pes() {
        return byPe.size();
    }

    /** Returns the report, which also names those of the {@code asked} PEs that gave no dump. */
    synchronized String report(BitSet asked) {
        Map<List<String>, BitSet> groups = new LinkedHashMap<>();
        Map<List<String>, List<String>> whole = new HashMap<>();
        byPe.forEach((pe, stacks) -> stacks.forEach(stack -> {
            groups.computeIfAbsent(fromEntry(stack), _ -> new BitSet()).set(pe);
            whole.put(fromEntry(stack), stack);
        }));
        StringBuilder text = new StringBuilder();
        groups.forEach((shared, pes) -> text.append(PeListFormat.of(pes))
                .append(String.join("\n", pes.cardinality() == 1 ? whole.get(shared) : shared))
                .append('\n'));
        BitSet silent = (BitSet) asked.clone();
        byPe.keySet().forEach(silent::clear);
        if (!silent.isEmpty()) {
            text.append(
                    PeListFormat.of(silent) + " gave no stack: stopped by a signal or a debugger, or out of reach\n");
        }
        return text.toString();
    }

    /**
     * PEs that wait in the same call may be at different points inside the library, so this drops the frames above that
     * call.
     */
    private static List<String> fromEntry(List<String> stack) {
        int entry = 1;
        for (int i = 1; i < stack.size(); i++) {
            Matcher frame = FRAME.matcher(stack.get(i));
            if (frame.matches() && CallSite.isLibrary(frame.group(1))) {
                entry = i;
            } else if (frame.matches()
                    && !CallSite.isJdk(frame.group(1))
                    && !frame.group(1).matches("(io\\.aeron|org\\.agrona)\\..*")) {
                break;
            }
        }
        return Stream.concat(Stream.of(stack.getFirst()), stack.stream().skip(entry))
                .toList();
    }
}
