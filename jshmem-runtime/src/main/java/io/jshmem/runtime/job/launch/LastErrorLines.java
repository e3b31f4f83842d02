package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the end of each PE's error output, which gives the cause when a JVM exits without having told the job why. */
final class LastErrorLines {
    private static final int KEPT_LINES = 3;
    private static final int MAX_LINE_CHARS = 300;

    /** The JVM prints this, and then the reason, on standard output. */
    private static final String JVM_FAILURE = "Error occurred during initialization of ";

    private final Map<Integer, Deque<String>> byPe = new HashMap<>();
    private final Set<Integer> unstarted = ConcurrentHashMap.newKeySet();

    /** Indented lines, such as the frames of a stack trace, are left out. */
    void add(int pe, OutputSink.Stream stream, byte[] text) {
        if (reportsJvmFailure(text)) {
            unstarted.add(pe);
        }
        if (stream == OutputSink.Stream.ERR || unstarted.contains(pe)) {
            new String(text, UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !Character.isWhitespace(line.charAt(0)))
                    .forEach(line -> keep(pe, line.substring(0, Math.min(line.length(), MAX_LINE_CHARS))));
        }
    }

    private static boolean reportsJvmFailure(byte[] text) {
        return text.length >= JVM_FAILURE.length()
                && new String(text, 0, JVM_FAILURE.length(), ISO_8859_1).equals(JVM_FAILURE);
    }

    private synchronized void keep(int pe, String line) {
        Deque<String> lines = byPe.computeIfAbsent(pe, _ -> new ArrayDeque<>());
        if (lines.size() == KEPT_LINES) {
            lines.removeFirst();
        }
        lines.add(line);
    }

    /** Returns a PE's lines as one, which is empty if it has printed none. */
    synchronized String of(int pe) {
        return String.join("; ", byPe.getOrDefault(pe, new ArrayDeque<>()));
    }
}
