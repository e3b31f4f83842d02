package io.jshmem.bench.compare;

import io.jshmem.bench.result.MethodNames;
import io.jshmem.bench.result.ResultFileException;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one run of an OSU OpenSHMEM benchmark: a title, a line of column names, and rows. */
final class OsuImporter {
    static final String SUITE = "OSU";

    private static final Pattern TITLE = Pattern.compile("#? ?osu openshmem (.{1,80}?) test\\b");
    private static final Pattern COLUMN_NAMES = Pattern.compile("#? ?(size|operation|avg latency)");
    private static final Pattern NONBLOCKING = Pattern.compile("_nb|non-?blocking");
    private static final Pattern COLUMN = Pattern.compile(
            "size|operation|(?:avg |min |max )?latency ?\\(us\\)|messages/s|million ops/s|mb/s|iterations");
    private static final Pattern ATOMIC =
            Pattern.compile("shmem_(u?int|u?long|u?longlong|float|double)_(?:atomic_)?(\\w+)");
    private static final Map<String, String> OLD_ATOMIC_NAMES =
            Map.of("fadd", "fetch_add", "finc", "fetch_inc", "cswap", "compare_swap");
    private static final long USUAL_LARGEST_SIZE = 1 << 20;
    private static final int MIN_ATOMICS = 12;

    private final SavedOutputCursor text;
    private final int titleLine;
    private final boolean titleHasHash;
    private final String test;
    private final List<String> columns = new ArrayList<>();
    private final List<ResultRow> rows = new ArrayList<>();

    private OsuImporter(SavedOutputCursor text, String test) {
        this.text = text;
        this.titleLine = text.lineNumber();
        this.titleHasHash = text.line().startsWith("#");
        this.test = test;
    }

    /** Reads a run from its title on. A test with no counterpart, such as one of MPI, gives a warning and no rows. */
    static Results read(SavedOutputCursor text) throws ResultFileException {
        Matcher title = TITLE.matcher(text.lowerCase());
        OsuImporter importer = new OsuImporter(text, title.lookingAt() ? title.group(1) : "");
        String titleText = text.line();
        if (!importer.readTable()) {
            text.warn(importer.titleLine, "left out \"" + titleText + "\", which is not a test that compare knows");
        }
        return new Results(SUITE, 0, "", Map.of(), importer.rows, List.of(), null);
    }

    private boolean readTable() throws ResultFileException {
        text.advance();
        if (test.isEmpty()) {
            return false;
        }
        for (; columns.isEmpty(); text.advance()) {
            if (text.atEnd() && !titleHasHash) {
                // The line was a caption that a user added, not the title of a run.
                return true;
            }
            if (text.atEnd()) {
                throw text.error(titleLine, "this run is cut short: no line of column names follows its title");
            }
            String line = text.lowerCase();
            if (line.startsWith("#") && line.contains("overlap")) {
                return false;
            }
            if (COLUMN_NAMES.matcher(line).lookingAt()) {
                COLUMN.matcher(line).results().forEach(column -> columns.add(column.group()));
            } else {
                text.skipOtherLine();
            }
        }
        if (text.atEnd()) {
            throw text.error("this run is cut short: it has no rows");
        }
        if (test.contains("atomic") && columns.size() == 3) {
            readAtomics();
        } else if (test.startsWith("barrier") && columns.getFirst().contains("latency")) {
            readBarrier();
        } else {
            ResultRow kind = columns.size() > 1 && columns.getFirst().equals("size") ? sweepKind() : null;
            if (kind == null) {
                return false;
            }
            readSweep(kind);
        }
        if (rows.isEmpty()) {
            throw text.error(titleLine, "this run is cut short: it has no rows");
        }
        return true;
    }

    private @Nullable ResultRow sweepKind() {
        String operation = test.split(" ")[0];
        // One version of osu_oshm_get_nb has the title of osu_oshm_get.
        boolean nonblocking = NONBLOCKING.matcher(test).find() || (test.equals("get") && text.hintedNonblocking);
        String method;
        if (test.contains("message rate")) {
            method = MethodNames.MESSAGE_RATE;
        } else if (!columns.get(1).equals("mb/s") || nonblocking) {
            // The nonblocking bandwidth tests quiet after each call.
            method = MethodNames.LATENCY;
        } else {
            method = operation.equals("put") ? MethodNames.UNQUIETED : MethodNames.BANDWIDTH;
        }
        return switch (operation) {
            case "put", "get", "put_nb", "get_nb", "put_nbi", "get_nbi" -> {
                String routine = "shmem_" + operation.substring(0, 3) + (nonblocking ? "_nbi" : "");
                yield ResultRow.of("remote", routine, "", method, 0, 0);
            }
            case "broadcast", "collect", "fcollect" ->
                ResultRow.of("collectives", "shmem_" + operation, "", MethodNames.SEPARATED, 0, 0);
            case "reduce" -> ResultRow.of("collectives", "shmem_sum_reduce", "float", MethodNames.SEPARATED, 0, 0);
            default -> null;
        };
    }

    private void readSweep(ResultRow kind) throws ResultFileException {
        long size = 0;
        int lastRow = titleLine;
        for (; text.findSweepRow(size); text.advance()) {
            String[] words = text.row(columns.size());
            size = text.nextSize(size, SUITE);
            lastRow = text.lineNumber();
            double ns = switch (columns.get(1)) {
                case "messages/s" -> 1e9 / text.figure(words[1], 0);
                case "mb/s" -> 1e3 * size / text.figure(words[1], 0);
                default -> text.figure(words[1], 3);
            };
            add(kind.category(), kind.routine(), kind.type(), kind.method(), size, ns);
        }
        if (size > 0 && size < USUAL_LARGEST_SIZE) {
            text.warn(
                    lastRow,
                    "the table ends at " + size + " bytes, not 1 MiB: it was run with a limit, or is cut short");
        }
    }

    private void readBarrier() throws ResultFileException {
        for (; !text.atEnd(); text.advance()) {
            String[] words = text.words();
            boolean numbers = SavedOutputCursor.looksLikeNumber(words[0])
                    && SavedOutputCursor.looksLikeNumber(words[words.length - 1]);
            if (rows.isEmpty() && numbers) {
                double ns = text.figure(text.row(columns.size())[0], 3);
                add("collectives", "shmem_barrier_all", "", MethodNames.LATENCY, 0, ns);
            } else if (numbers && words[0].contains(".")) {
                text.skipOtherTable();
            } else {
                text.skipOtherLine();
            }
        }
    }

    private void readAtomics() throws ResultFileException {
        Set<String> seen = new HashSet<>();
        int lastRow = titleLine;
        for (; !text.atEnd(); text.advance()) {
            String first = text.words()[0];
            Matcher name = ATOMIC.matcher(first);
            if (name.matches() && !seen.add(first)) {
                throw text.untitled();
            } else if (name.matches()) {
                String type = name.group(1);
                String routine = "shmem_atomic_" + OLD_ATOMIC_NAMES.getOrDefault(name.group(2), name.group(2));
                int bytes = type.endsWith("int") || type.equals("float") ? 4 : 8;
                add("atomics", routine, type, MethodNames.DISTINCT, bytes, text.figure(text.row(3)[2], 3));
                lastRow = text.lineNumber();
            } else if (text.atUnfinishedLine() && (first.startsWith("shmem_") || "shmem_".startsWith(first))) {
                throw text.error("the file is cut short inside this row");
            } else if (first.startsWith("shmem_") && text.words().length == 3) {
                text.warn(text.lineNumber(), "left out " + first + ", which is not an atomic that compare knows");
            } else {
                text.skipOtherLine();
            }
        }
        if (!rows.isEmpty() && rows.size() < MIN_ATOMICS) {
            text.warn(
                    lastRow, "the table has " + rows.size() + " rows where OSU prints 12 or more: it may be cut short");
        }
    }

    private void add(String category, String routine, String type, String method, long bytes, double ns) {
        if (Double.isFinite(ns)) {
            rows.add(ResultRow.of(category, routine, type, method, bytes, ns));
        } else {
            text.warn(text.lineNumber(), "left out this row, whose figure gives no time");
        }
    }
}
