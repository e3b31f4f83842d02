package io.jshmem.runtime.profile.report;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jshmem.runtime.profile.Probes;
import io.jshmem.runtime.profile.TraceBatch;
import io.jshmem.runtime.profile.TraceBatch.Category;
import io.jshmem.runtime.profile.TraceBatch.Event;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Writes a job's events in the Trace Event format. The file is always a whole JSON document, in case its writer is killed. */
final class TraceFile {
    private static final String START = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[";

    /** A flush costs as much as a batch from every PE, so a large job gets only so many for each round of batches. */
    private static final int FLUSHES_PER_ROUND = 4;

    /** What is remembered of a PE between its batches. */
    private static final class Pe {
        final ClockAlignment clock;
        final Set<Long> threads = new HashSet<>();
        List<Event> unfinished = List.of();

        Pe(ClockAlignment clock) {
            this.clock = clock;
        }
    }

    final Path path;
    private final RandomAccessFile file;
    private final long originNs = System.nanoTime();
    private final Map<String, ClockAlignment> clocks = new HashMap<>();
    private final Map<Integer, Pe> pes = new TreeMap<>();
    private final StringBuilder json = new StringBuilder(START);
    private String separator = "\n";
    private long endOfEvents;
    private long finishedEvents;
    private long unfinishedEvents;

    /** The batches and events since the last flush. */
    private long received;

    private long dropped;
    private long longestDroppedNs;

    TraceFile(Path path) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new IOException("it is not a regular file");
        }
        this.path = path;
        this.file = new RandomAccessFile(path.toFile(), "rw");
        try {
            file.setLength(0);
            flush();
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    void add(int number, TraceBatch batch) throws IOException {
        Pe pe = pes.get(number);
        if (pe == null) {
            pe = new Pe(clocks.computeIfAbsent(batch.source().clock(), _ -> new ClockAlignment(batch.offset())));
            pes.put(number, pe);
            begin("M", "process_name", number, 0).append(",\"args\":{\"name\":");
            quote("PE " + number + " on " + batch.source().host()).append("}}");
            begin("M", "process_sort_index", number, 0).append(",\"args\":{\"sort_index\":" + number + "}}");
        }
        pe.clock.add(batch.offset());
        finishedEvents += batch.events().size();
        unfinishedEvents += batch.unfinished().size() - pe.unfinished.size();
        pe.unfinished = batch.unfinished();
        dropped += batch.dropped();
        longestDroppedNs = Math.max(longestDroppedNs, batch.longestDroppedNs());
        for (Event event : batch.events()) {
            nameThread(number, pe, event);
            append(number, pe, event, false);
        }
        for (Event event : batch.unfinished()) {
            nameThread(number, pe, event);
        }
        received += 1 + batch.events().size() + batch.unfinished().size();
        if (FLUSHES_PER_ROUND * received >= pes.size() + unfinishedEvents) {
            flush();
        }
    }

    void close() throws IOException {
        try (file) {
            flush();
        }
    }

    /** Says what the file holds and what it lacks. */
    String describe() {
        return "jshmem: wrote " + ReportFormat.count(finishedEvents + unfinishedEvents) + " events to " + path
                + ", which Perfetto opens"
                + (dropped == 0
                        ? ""
                        : ". It dropped " + ReportFormat.count(dropped) + " events of up to "
                                + ReportFormat.time(longestDroppedNs)
                                + "; raise trace.events, or trace less with pcontrol")
                + "\n";
    }

    private void nameThread(int number, Pe pe, Event event) {
        if (pe.threads.add(event.threadId())) {
            begin("M", "thread_name", number, event.threadId()).append(",\"args\":{\"name\":");
            quote(event.threadName().isEmpty() ? "virtual thread" : event.threadName())
                    .append("}}");
        }
    }

    private void append(int number, Pe pe, Event event, boolean unfinished) {
        String prefix = switch (event.category()) {
            case WAIT -> "wait in ";
            case NETWORK -> "network wait in ";
            case REGION, COLLECTIVE -> "";
        };
        long startNs = pe.clock.convert(event.startNs());
        begin("X", prefix + event.name(), number, event.threadId()).append(",\"cat\":");
        quote(event.category().name().toLowerCase(Locale.ROOT)).append(",\"ts\":");
        microseconds(startNs - originNs).append(",\"dur\":");
        microseconds(pe.clock.convert(event.endNs()) - startNs).append(",\"args\":{");
        if (event.category() == Category.COLLECTIVE) {
            json.append("\"bytes\":").append(event.bytes());
        } else if (event.target() != Probes.NO_PE) {
            json.append("\"target\":").append(event.target());
        }
        if (unfinished) {
            json.append(json.charAt(json.length() - 1) == '{' ? "" : ",").append("\"unfinished\":true");
        }
        json.append("}}");
    }

    private StringBuilder begin(String phase, String name, int pe, long thread) {
        json.append(separator).append("{\"ph\":\"").append(phase).append("\",\"name\":");
        separator = ",\n";
        return quote(name).append(",\"pid\":").append(pe).append(",\"tid\":").append(thread);
    }

    private StringBuilder microseconds(long timeNs) {
        long rest = Math.max(0, timeNs) % 1000;
        return json.append(Math.max(0, timeNs) / 1000)
                .append(rest < 10 ? ".00" : rest < 100 ? ".0" : ".")
                .append(rest);
    }

    private StringBuilder quote(String text) {
        json.append('"');
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (character < ' ' || character > '~' || character == '"' || character == '\\') {
                json.append(String.format("\\u%04x", (int) character));
            } else {
                json.append(character);
            }
        }
        return json.append('"');
    }

    /** Writes the new events over the document's end, which follows them again with what the PEs are in now. */
    private void flush() throws IOException {
        long start = endOfEvents;
        endOfEvents += json.length();
        pes.forEach((number, pe) -> pe.unfinished.forEach(event -> append(number, pe, event, true)));
        json.append("\n],\"otherData\":{\"droppedEvents\":" + dropped + ",\"longestDroppedNs\":" + longestDroppedNs
                + "}}\n");
        long end = start + json.length();
        // Spaces cover the rest of a longer end until the file is cut.
        int excess = (int) Math.max(0, file.length() - end);
        json.repeat(' ', excess);
        byte[] bytes = json.toString().getBytes(US_ASCII);
        json.setLength(0);
        received = 0;
        file.seek(start);
        file.write(bytes);
        if (excess > 0) {
            file.setLength(end);
        }
    }
}
