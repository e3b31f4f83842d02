package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultFileException;
import io.jshmem.bench.result.Units;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code jshmemrun compare} command. */
@Command(
        name = "jshmemrun compare",
        sortOptions = false,
        description = {
            "Compares jshmem's result files (JSON or CSV) and the saved output of the OSU OpenSHMEM benchmarks and shmembench.",
            "A ratio is a file's time over the first file's: above 1, the first is faster."
        },
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:compared",
            "1:--fail-below was not met",
            "2:a wrong command line or a file that cannot be read or written"
        })
public final class CompareCommand implements Callable<Integer> {
    private static final int BELOW_THRESHOLD = 1;
    private static final int BAD_INPUT = 2;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Results, each up to 64 MiB.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--label",
            paramLabel = "NAME",
            description = "Names the files, in their order. Files of one name share a column.")
    private List<String> labels = new ArrayList<>();

    @Option(names = "--unpaired", description = "Lists the rows that only one file has.")
    private boolean unpaired;

    @Option(names = "--html", paramLabel = "F", description = "Writes a self-contained report.")
    private @Nullable Path html;

    @Option(names = "--csv", paramLabel = "F", description = "Writes every row as CSV.")
    private @Nullable Path csv;

    @Option(names = "--json", paramLabel = "F", description = "Writes every row as JSON, in nanoseconds.")
    private @Nullable Path json;

    @Option(
            names = "--fail-below",
            paramLabel = "RATIO",
            description =
                    "Exits with 1 if a ratio is below RATIO by more than its noise, if there is none, if the first file"
                            + " lacks a row that another has, or if PE counts differ.")
    private @Nullable Double failBelow;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private final Format report;
    private final Writer out;
    private final PrintWriter err;

    private CompareCommand(Format report, Writer out, PrintWriter err) {
        this.report = report;
        this.out = out;
        this.err = err;
    }

    /** Runs the command on the words that follow {@code compare}, and returns its exit status. {@code report} writes the HTML. */
    public static int run(String[] args, Format report, OutputStream out) {
        return run(
                args,
                report,
                new OutputStreamWriter(out, System.out.charset()),
                new PrintWriter(System.err, true, System.err.charset()));
    }

    static int run(String[] args, Format report, Writer out, PrintWriter err) {
        return new CommandLine(new CompareCommand(report, out, err))
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(out))
                .setErr(err)
                .execute(args);
    }

    @Override
    public Integer call() {
        if (labels.size() > files.size()) {
            return reject(labels.size() + " labels were given for " + files.size() + " files");
        }
        if (failBelow != null && !(failBelow > 0 && Double.isFinite(failBelow))) {
            return reject("--fail-below needs a ratio above 0, such as 0.9, not " + failBelow);
        }
        List<String> warnings = new ArrayList<>();
        Comparison comparison;
        try {
            checkOutputs();
            comparison = Comparison.of(readSources(warnings), warnings);
        } catch (IOException e) {
            warnings.forEach(warning -> err.println(ComparisonText.printable("Warning: " + warning)));
            return reject(String.valueOf(e.getMessage()));
        }
        boolean printed = print(comparison);
        try {
            write(comparison, json, ComparisonFiles::writeJson);
            write(comparison, csv, ComparisonFiles::writeCsv);
            write(comparison, html, report);
        } catch (ResultFileException e) {
            return reject(String.valueOf(e.getMessage()));
        }
        if (!printed) {
            return BAD_INPUT;
        }
        return failBelow == null ? 0 : checkThreshold(comparison, failBelow);
    }

    /** Tells whether the text was written. A reader that has seen enough, as {@code head} does, is no failure. */
    private boolean print(Comparison comparison) {
        CharArrayWriter text = new CharArrayWriter();
        new ComparisonText(comparison, new PrintWriter(text)).print(unpaired);
        try {
            text.writeTo(out);
            out.flush();
            return true;
        } catch (IOException e) {
            if ("Broken pipe".equals(e.getMessage())) {
                return true;
            }
            reject("the standard output cannot be written: " + e.getMessage());
            return false;
        }
    }

    private List<LabelledResults> readSources(List<String> warnings) throws IOException {
        ColumnGrouper columns = new ColumnGrouper();
        for (int index = 0; index < files.size(); index++) {
            columns.read(files.get(index), index < labels.size() ? labels.get(index) : null, warnings::add);
        }
        return columns.sources(warnings::add);
    }

    /** Writes a comparison in one format. */
    public interface Format {
        void write(Comparison comparison, Path file) throws IOException;
    }

    private static void write(Comparison comparison, @Nullable Path file, Format writer) throws ResultFileException {
        try {
            if (file != null) {
                writer.write(comparison, file);
            }
        } catch (IOException e) {
            throw new ResultFileException(file.toString(), "cannot be written: " + InputFile.cause(e));
        }
    }

    private void checkOutputs() throws IOException {
        Set<Path> seen = new HashSet<>();
        for (Path output : new @Nullable Path[] {html, csv, json}) {
            if (output == null) {
                continue;
            }
            Path full = output.toAbsolutePath().normalize();
            if (!seen.add(full)) {
                throw new ResultFileException(output.toString(), "is named for two outputs");
            }
            if (Files.isDirectory(full) || !Files.isDirectory(full.resolveSibling("."))) {
                throw new ResultFileException(
                        output.toString(), "cannot be written: name a file in a directory that exists");
            }
            for (Path input : files) {
                if (Files.exists(output) && Files.exists(input) && Files.isSameFile(input, output)) {
                    throw new ResultFileException(output.toString(), "is an input, and would be overwritten");
                }
            }
        }
    }

    private int checkThreshold(Comparison comparison, double minRatio) {
        List<String> failures = RatioThreshold.failures(comparison, minRatio);
        failures.forEach(failure -> err.println(ComparisonText.printable(failure)));
        long undecided = RatioThreshold.undecided(comparison, minRatio);
        if (undecided > 0) {
            err.println("Not judged: " + Units.counted((int) undecided, "ratio") + " below " + minRatio
                    + " but within noise");
        }
        return failures.isEmpty() ? 0 : BELOW_THRESHOLD;
    }

    private int reject(String cause) {
        err.println("jshmemrun compare: " + ComparisonText.printable(cause));
        return BAD_INPUT;
    }
}
