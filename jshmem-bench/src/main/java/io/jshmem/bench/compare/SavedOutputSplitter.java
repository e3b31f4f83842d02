package io.jshmem.bench.compare;

import io.jshmem.bench.result.MethodNames;
import io.jshmem.bench.result.ResultFileException;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits the saved output of each process into runs at their titles, and imports each run as soon as it ends. */
final class SavedOutputSplitter {
    /** A title, behind whatever a wrapper puts before each line, such as a time or a host's name. */
    private static final Pattern TITLE = Pattern.compile(
            "(?i)(?<prefix>[^#=]{0,200}+)(?:# ?osu |=+ ?test information ?=*$)|osu .{1,100} test(?: v\\S+)?$");

    /** The run of one process that is being read, and the prefix of its lines. */
    private record Open(SavedOutputCursor text, @Nullable Matcher prefix) {}

    private final String name;
    private final Consumer<String> warnings;
    private final Consumer<Results> runs;
    private final Matcher title = TITLE.matcher("");
    private final Map<String, Open> open = new LinkedHashMap<>();

    /** The last command line since a title, or else the file's name. It can identify a test that the title does not. */
    private String hint;

    private boolean namesBothGets;
    private int plainGets;

    private boolean blank = true;

    SavedOutputSplitter(String name, Consumer<String> warnings, Consumer<Results> runs) {
        this.name = name;
        this.warnings = warnings;
        this.runs = runs;
        this.hint = fileName();
    }

    boolean isBlank() {
        return blank;
    }

    /** Takes one process's whole line, and the file's line where that starts. Untagged text has an empty tag. */
    void accept(String tag, String raw, int number) throws ResultFileException {
        String line = SavedOutputCursor.withSingleSpaces(raw);
        if (line.isEmpty()) {
            return;
        }
        blank = false;
        Open run = open.get(tag);
        if (mayBeTitle(line) && title.reset(line).lookingAt()) {
            if (run != null) {
                read(run.text);
            }
            String prefix = title.group("prefix") == null ? "" : title.group("prefix");
            run = new Open(new SavedOutputCursor(name, takeHint(), warnings), prefix.isEmpty() ? null : like(prefix));
            open.put(tag, run);
            run.text.add(line.substring(prefix.length()), number);
        } else if (line.contains("osu_oshm_")) {
            hint = line;
        } else if (run == null) {
            SavedOutputCursor.rejectIfTable(name, line, number);
        } else if (run.prefix != null && run.prefix.reset(line).lookingAt()) {
            run.text.add(line.substring(run.prefix.end()), number);
        } else {
            run.text.add(line, number);
        }
    }

    /** Imports the runs that are still open. {@code cutLine} is the last line if it is unterminated, or 0. */
    void finish(int cutLine) throws ResultFileException {
        for (Open run : open.values()) {
            run.text.endsInside(cutLine);
            read(run.text);
        }
    }

    private String fileName() {
        return name.substring(name.lastIndexOf('/') + 1);
    }

    /** Tells whether the run that starts is said to be of the nonblocking get. */
    private boolean takeHint() {
        boolean nonblocking = hint.contains("get_nb");
        boolean both = nonblocking && hint.replace("get_nb", "").contains("get");
        namesBothGets |= both;
        hint = fileName();
        return nonblocking && !both;
    }

    /** A cheap test that avoids the regular expression for most lines. */
    private static boolean mayBeTitle(String line) {
        return line.indexOf('#') >= 0 || line.contains("==") || line.regionMatches(true, 0, "osu ", 0, 4);
    }

    /** Returns a matcher for this prefix in which any number may differ. */
    private static Matcher like(String prefix) {
        return Pattern.compile(Pattern.quote(prefix.strip()).replaceAll("\\d+", "\\\\E\\\\d+\\\\Q") + " ?")
                .matcher("");
    }

    private void read(SavedOutputCursor text) throws ResultFileException {
        text.advance();
        Results run = text.line().startsWith("=") ? ShmembenchImporter.read(text) : OsuImporter.read(text);
        if (!run.rows().isEmpty()) {
            ResultRow row = run.rows().getFirst();
            boolean plainGet = row.routine().equals("shmem_get") && row.method().equals(MethodNames.LATENCY);
            if (plainGet && namesBothGets && ++plainGets > 1) {
                throw text.error(
                        "two tables up to here have the title of get, and one may be of get_nb; keep the two in separate files");
            }
            runs.accept(run);
        }
    }
}
