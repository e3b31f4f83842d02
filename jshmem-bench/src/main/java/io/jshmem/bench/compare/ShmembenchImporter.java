package io.jshmem.bench.compare;

import io.jshmem.bench.result.Methods;
import io.jshmem.bench.result.ResultFileException;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads one run of shmembench: a block of {@code name: value} lines, then a table or one average. */
final class ShmembenchImporter {
    static final String SUITE = "shmembench";

    /** Its two-way test alternates targets from every PE, which no test of ours does. */
    private static final String ALTERNATING = "alternating";

    private static final Set<String> TRANSFERS = Set.of("put", "get", "iput", "iget", "put_nbi", "get_nbi");
    private static final Set<String> COLLECTIVES =
            Set.of("barrier_all", "broadcast", "collect", "fcollect", "alltoall", "alltoalls");
    private static final Set<String> COUNTS = Set.of("number of pes", "max msg size (bytes)", "ntimes", "stride");
    private static final double MEGABYTE = 1 << 20;

    private final SavedText text;
    private final int firstLine;
    private final Map<String, String> facts = new HashMap<>();
    private final Map<String, Long> counts = new HashMap<>();
    private final List<ResultRow> rows = new ArrayList<>();

    private ShmembenchImporter(SavedText text) {
        this.text = text;
        this.firstLine = text.lineNumber();
    }

    static boolean startsAt(SavedText text) {
        return text.lowerCase().matches("=+ ?test information ?=*");
    }

    /** Reads from the head of a run to its last figure. A test with no counterpart gives a warning and no rows. */
    static Results read(SavedText text) throws ResultFileException {
        return new ShmembenchImporter(text).run();
    }

    private Results run() throws ResultFileException {
        readFacts();
        if (!facts.containsKey("benchmark") || !facts.containsKey("benchmark type")) {
            throw text.fault(firstLine, "this run does not give its Benchmark and Benchmark Type");
        }
        String operation = fact("benchmark").replaceFirst("^shmem_", "").replace("mem", "");
        if (!TRANSFERS.contains(operation) && !COLLECTIVES.contains(operation) && !operation.startsWith("atomic_")) {
            text.warn(firstLine, "left out " + fact("benchmark") + ", which is not a test that compare knows");
        } else if (text.lowerCase().startsWith("avg time")) {
            String[] words = text.words();
            if (!text.lowerCase().matches("avg time per \\w+ \\(us\\): \\S+")) {
                throw text.fault("this line is cut short, or its time is not in us");
            }
            add(operation, operation.startsWith("atomic_") ? Long.BYTES : 0, text.figure(words[words.length - 1], 3));
        } else {
            readSweep(operation);
        }
        Map<String, String> environment = new LinkedHashMap<>();
        environment.put("OpenSHMEM name", facts.getOrDefault("openshmem name", ""));
        environment.put("OpenSHMEM version", facts.getOrDefault("openshmem version", ""));
        int pes = Math.clamp(counts.getOrDefault("number of pes", 0L), 0, Integer.MAX_VALUE);
        return new Results(SUITE, pes, "", environment, rows, List.of());
    }

    private void readFacts() throws ResultFileException {
        for (text.advance(); !text.lowerCase().matches("(avg time|message size).*"); text.advance()) {
            if (text.atEnd() || text.atRunStart()) {
                throw text.fault("the run that starts at line " + firstLine + " is cut short: it has no results");
            }
            String[] fact = text.line().split(" ?: ?", 2);
            if (fact.length == 2) {
                String name = fact[0].toLowerCase(Locale.ROOT);
                facts.put(name, fact[1]);
                if (COUNTS.contains(name) && !text.atUnfinishedLine()) {
                    counts.put(name, text.whole(fact[1]));
                }
            }
        }
    }

    private void readSweep(String operation) throws ResultFileException {
        if (!text.lowerCase().startsWith("message size latency (us)")) {
            throw text.fault("these column names are cut short, or their time is not in us");
        }
        boolean hasRate = text.lowerCase().contains("mb/s");
        long largest = counts.getOrDefault("max msg size (bytes)", 0L);
        long size = 0;
        for (text.advance(); !text.atEnd() && !text.atRunStart(); text.advance()) {
            if (!text.atSweepRow(size)) {
                continue;
            }
            String[] words = text.row(hasRate ? 3 : 2);
            long next = text.whole(words[0]);
            if (size > 0 && next != 2 * size) {
                text.warn(
                        text.lineNumber(), "size " + next + " follows " + size + ", but shmembench doubles its sizes");
            }
            size = next;
            double ns = text.figure(words[1], 3);
            double bytesPerNs = hasRate ? text.figure(words[2], -9) * MEGABYTE : 0;
            if (TRANSFERS.contains(operation) && fact("benchmark type").equals("bw")) {
                if (ns >= 1000 && Math.abs(bytesPerNs * ns / size - Long.BYTES) < 0.5) {
                    throw text.fault("this shmembench gives sizes in elements, not bytes; use a later version");
                }
                if (ns == 0 && bytesPerNs > 0) {
                    ns = size / bytesPerNs;
                }
            }
            add(operation, size, ns);
        }
        if (size == 0 || 2 * size <= largest) {
            throw text.fault("the table is cut short: it ends at " + size + " bytes of " + largest);
        }
    }

    private void add(String operation, long bytes, double ns) {
        if (!Double.isFinite(ns)) {
            text.warn(text.lineNumber(), "left out this row, whose figure gives no time");
            return;
        }
        boolean atomic = operation.startsWith("atomic_");
        String category = atomic ? "atomics" : TRANSFERS.contains(operation) ? "remote" : "collectives";
        String method = Methods.LATENCY;
        if (atomic) {
            method = Methods.RANDOM_PE;
        } else if (fact("benchmark type").equals("bibw")) {
            method = ALTERNATING;
        } else if (fact("benchmark type").equals("bw") && operation.endsWith("put")) {
            method = Methods.FENCED;
        }
        String type = bytes == 0 || fact("benchmark").matches("shmem_.*mem.*") ? "" : "long";
        rows.add(ResultRow.of(category, "shmem_" + operation, type, method, bytes, ns)
                .withStride(counts.getOrDefault("stride", 0L))
                .withSamples(counts.getOrDefault("ntimes", 0L), 1));
    }

    private String fact(String name) {
        return facts.getOrDefault(name, "").toLowerCase(Locale.ROOT);
    }
}
