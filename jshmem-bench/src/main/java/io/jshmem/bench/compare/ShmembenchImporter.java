package io.jshmem.bench.compare;

import io.jshmem.bench.result.MethodNames;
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
import java.util.regex.Pattern;

/** Reads one run of shmembench: a block of {@code name: value} lines, then a table or one average. */
final class ShmembenchImporter {
    static final String SUITE = "shmembench";

    /** The bidirectional test of shmembench alternates targets on every PE, which no jshmem benchmark does. */
    private static final String ALTERNATING = "alternating";

    /**
     * In shmembench, iput and iget are strided on one side only, and alltoalls passes the count as a stride. The jshmem
     * benchmarks use the same stride on both sides.
     */
    private static final String OWN_STRIDES = "_unequal_strides";

    private static final Pattern RESULTS = Pattern.compile("avg time|message size");
    private static final Pattern COLUMN_NAMES =
            Pattern.compile("message size( \\(\\w+\\))? (avg )?(latency|time) ?\\(us\\)");
    private static final Set<String> STRIDED = Set.of("iput", "iget", "alltoalls");
    private static final Set<String> TRANSFERS = Set.of("put", "get", "iput", "iget", "put_nbi", "get_nbi");
    private static final Set<String> COLLECTIVES =
            Set.of("barrier_all", "broadcast", "collect", "fcollect", "alltoall", "alltoalls");
    private static final Set<String> COUNTS = Set.of("number of pes", "max msg size (bytes)", "ntimes", "stride");
    private static final double MEGABYTE = 1 << 20;

    private final SavedOutputCursor text;
    private final int firstLine;
    private final Map<String, String> facts = new HashMap<>();
    private final Map<String, Long> counts = new HashMap<>();
    private final List<ResultRow> rows = new ArrayList<>();

    private ShmembenchImporter(SavedOutputCursor text) {
        this.text = text;
        this.firstLine = text.lineNumber();
    }

    /** Reads from the head of a run to its last figure. A test with no counterpart gives a warning and no rows. */
    static Results read(SavedOutputCursor text) throws ResultFileException {
        return new ShmembenchImporter(text).run();
    }

    private Results run() throws ResultFileException {
        readFacts();
        if (!facts.containsKey("benchmark") || !facts.containsKey("benchmark type")) {
            throw text.error(firstLine, "this run does not give its Benchmark and Benchmark Type");
        }
        String operation = fact("benchmark").replaceFirst("^shmem_", "").replace("mem", "");
        if (!TRANSFERS.contains(operation) && !COLLECTIVES.contains(operation) && !operation.startsWith("atomic_")) {
            text.warn(firstLine, "left out " + fact("benchmark") + ", which is not a test that compare knows");
        } else if (text.lowerCase().startsWith("avg time")) {
            String[] words = text.words();
            if (!text.lowerCase().matches("avg time per \\w+ \\(us\\): \\S+")) {
                throw text.error("this line is cut short, or its time is not in us");
            }
            add(operation, operation.startsWith("atomic_") ? Long.BYTES : 0, text.figure(words[words.length - 1], 3));
            for (text.advance(); !text.atEnd(); text.advance()) {
                if (text.lowerCase().startsWith("avg time")) {
                    throw text.untitled();
                }
                text.skipOtherLine();
            }
        } else {
            readSweep(operation);
        }
        Map<String, String> environment = new LinkedHashMap<>();
        environment.put("OpenSHMEM name", facts.getOrDefault("openshmem name", ""));
        environment.put("OpenSHMEM version", facts.getOrDefault("openshmem version", ""));
        int pes = Math.clamp(counts.getOrDefault("number of pes", 0L), 0, Integer.MAX_VALUE);
        return new Results(SUITE, pes, "", environment, rows, List.of(), null);
    }

    private void readFacts() throws ResultFileException {
        for (text.advance(); !RESULTS.matcher(text.lowerCase()).lookingAt(); text.advance()) {
            if (text.atEnd()) {
                throw text.error("the run that starts at line " + firstLine + " is cut short: it has no results");
            }
            String[] fact = text.line().split(":", 2);
            if (fact.length == 2) {
                String name = fact[0].strip().toLowerCase(Locale.ROOT);
                facts.put(name, fact[1].strip());
                if (COUNTS.contains(name) && !text.atUnfinishedLine()) {
                    counts.put(name, text.whole(fact[1].strip()));
                }
            }
        }
    }

    private void readSweep(String operation) throws ResultFileException {
        if (!COLUMN_NAMES.matcher(text.lowerCase()).lookingAt()) {
            throw text.error("these column names are cut short, or do not start with the size and a time in us");
        }
        boolean hasRate = text.lowerCase().contains("b/s");
        long largest = counts.getOrDefault("max msg size (bytes)", 0L);
        long size = 0;
        for (text.advance(); text.findSweepRow(size); text.advance()) {
            String[] words = text.row(hasRate ? 3 : 2);
            size = text.nextSize(size, SUITE);
            double ns = text.figure(words[1], 3);
            double bytesPerNs = hasRate ? text.figure(words[2], -9) * MEGABYTE : 0;
            if (TRANSFERS.contains(operation) && fact("benchmark type").equals("bw")) {
                if (ns >= 1000 && Math.abs(bytesPerNs * ns / size - Long.BYTES) < 0.5) {
                    throw text.error("this shmembench gives sizes in elements, not bytes; use a later version");
                }
                if (ns == 0 && bytesPerNs > 0) {
                    ns = size / bytesPerNs;
                }
            }
            add(operation, size, ns);
        }
        if (size == 0 || 2 * size <= largest) {
            throw text.error("the table is cut short: it ends at " + size + " bytes of " + largest);
        }
    }

    private void add(String operation, long bytes, double ns) {
        if (!Double.isFinite(ns)) {
            text.warn(text.lineNumber(), "left out this row, whose figure gives no time");
            return;
        }
        boolean atomic = operation.startsWith("atomic_");
        String category = atomic ? "atomics" : TRANSFERS.contains(operation) ? "remote" : "collectives";
        String method = MethodNames.LATENCY;
        if (atomic) {
            method = MethodNames.RANDOM_PE;
        } else if (fact("benchmark type").equals("bibw")) {
            method = ALTERNATING;
        } else if (fact("benchmark type").equals("bw") && operation.endsWith("put")) {
            method = MethodNames.FENCED;
        }
        long stride = STRIDED.contains(operation) ? counts.getOrDefault("stride", 0L) : 0;
        if (STRIDED.contains(operation) && (stride != 1 || operation.equals("alltoalls"))) {
            method += OWN_STRIDES;
        }
        String type = bytes == 0 || fact("benchmark").lastIndexOf("mem") > "shmem".length() ? "" : "long";
        rows.add(ResultRow.of(category, "shmem_" + operation, type, method, bytes, ns)
                .withStride(stride)
                .withSamples(counts.getOrDefault("ntimes", 0L), 1));
    }

    private String fact(String name) {
        return facts.getOrDefault(name, "").toLowerCase(Locale.ROOT);
    }
}
