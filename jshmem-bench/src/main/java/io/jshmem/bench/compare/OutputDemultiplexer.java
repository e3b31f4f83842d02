package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultFileException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Separates the output of the processes that a launcher has merged. A tag identifies the process whose text follows. It
 * appears in the middle of a line if the launcher forwarded a partial line.
 */
final class OutputDemultiplexer {

    private record Part(StringBuilder text, int number) {}

    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*m");

    /** As Open MPI 5's {@code [job@1,0][host:pid]<stdout>:}, which a space follows, or 4's {@code [1,0]<stdout>:}. */
    private static final Pattern OPEN_MPI =
            Pattern.compile("\\[[^\\[\\]@]{0,200}+@[\\d,]{1,40}+](?:\\[[^\\[\\]]{0,200}+])?<std(?:out|err|diag)>: ?"
                    + "|\\[[\\d,]{1,40}+]<std(?:out|err|diag)>:");

    private static final Pattern HYDRA = Pattern.compile("\\[\\d{1,9}+](?: |$)");
    private static final Pattern SLURM = Pattern.compile(" *+\\d{1,9}+:(?: |$)");

    private final SavedOutputSplitter sink;
    private final Matcher openMpi = OPEN_MPI.matcher("");
    private final Matcher hydra = HYDRA.matcher("");
    private final Matcher slurm = SLURM.matcher("");
    private final Map<String, Part> unfinished = new LinkedHashMap<>();

    OutputDemultiplexer(SavedOutputSplitter sink) {
        this.sink = sink;
    }

    void add(String coloured, int number) throws ResultFileException {
        String line = coloured.indexOf('\033') < 0
                ? coloured
                : COLOUR.matcher(coloured).replaceAll("");
        if (line.contains("<std") && openMpi.reset(line).find()) {
            sink.accept("", line.substring(0, openMpi.start()), number);
            split(line, openMpi, number);
        } else if (line.startsWith("[") && hydra.reset(line).lookingAt()) {
            split(line, hydra, number);
        } else if (line.indexOf(':') > 0 && slurm.reset(line).lookingAt()) {
            sink.accept(slurm.group().strip(), line.substring(slurm.end()), number);
        } else {
            sink.accept("", line, number);
        }
    }

    /** Passes on the lines that never ended. */
    void finish() throws ResultFileException {
        for (Map.Entry<String, Part> part : unfinished.entrySet()) {
            sink.accept(part.getKey(), part.getValue().text.toString(), part.getValue().number);
        }
    }

    /** Cuts a line at its tags, the first of which {@code tags} has just found. */
    private void split(String line, Matcher tags, int number) throws ResultFileException {
        String tag = tags.group().strip();
        int start = tags.end();
        while (tags.find()) {
            unfinished
                    .computeIfAbsent(tag, _ -> new Part(new StringBuilder(), number))
                    .text
                    .append(line, start, tags.start());
            tag = tags.group().strip();
            start = tags.end();
        }
        Part begun = unfinished.remove(tag);
        if (begun == null) {
            sink.accept(tag, line.substring(start), number);
        } else {
            sink.accept(tag, begun.text.append(line, start, line.length()).toString(), begun.number);
        }
    }
}
