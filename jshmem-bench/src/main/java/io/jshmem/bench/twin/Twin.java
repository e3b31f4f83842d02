package io.jshmem.bench.twin;

import static java.util.Objects.requireNonNull;

import io.jshmem.bench.harness.CType;
import io.jshmem.bench.harness.Pace;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Skipped;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the C twin for the rows that we measured, runs it, and reads its result file. */
public final class Twin {
    private static final List<String> SOURCES =
            List.of("main.c", "transfers.c", "atomics.c", "collectives.c", "others.c");
    private static final String HEADER = "twin.h";
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int MOST_FAILURES = 10;

    /** The last line of a whole result file. */
    private static final String END = "\n]}\n";

    private final TwinOptions options;
    private final Pace pace;
    private final Map<String, Integer> hosts;
    private final PrintWriter out;

    /** Takes the PEs on each host, with this host first. */
    public Twin(TwinOptions options, Pace pace, Map<String, Integer> hosts, PrintWriter out) {
        this.options = options;
        this.pace = pace;
        this.hosts = hosts;
        this.out = out;
    }

    /**
     * Returns the native library's results for those of our rows that the twin and the library have.
     *
     * @throws IOException with a message for the user, if the twin cannot be built or started, or fails again and again
     */
    public Results run(Results ours) throws IOException {
        // Other hosts must see the program, and the working directory is what they share with this one.
        Path folder = (hosts.size() == 1
                        ? Files.createTempDirectory("jshmem-twin-")
                        : Files.createTempDirectory(Path.of(""), "jshmem-twin-"))
                .toAbsolutePath();
        Thread hook = new Thread(() -> delete(folder));
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            Tool tool = new Tool(folder.resolve("log"));
            out.println();
            out.println("Building the C twin with " + options.compiler());
            return launch(ours, build(ours, folder, tool), folder, tool);
        } finally {
            delete(folder);
            ShutdownHooks.remove(hook);
        }
    }

    private Path build(Results ours, Path folder, Tool tool) throws IOException {
        Path program = folder.resolve("twin");
        List<String> command =
                new ArrayList<>(List.of(options.compiler(), "-std=c99", "-O2", "-o", program.toString()));
        extract(HEADER, folder);
        for (String source : SOURCES) {
            command.add(extract(source, folder).toString());
        }
        Files.writeString(folder.resolve("plan.h"), plan(ours.rows(), pace));
        command.addAll(options.compilerFlags());
        if (tool.run(command, Map.of(), program, PATIENCE).orElse(1) != 0 || !Files.exists(program)) {
            throw new IOException(
                    options.compiler() + " could not build the C twin; see --oshcc and --oshcc-flags. It said:"
                            + System.lineSeparator() + tool.output());
        }
        return program;
    }

    private Results launch(Results ours, Path program, Path folder, Tool tool) throws IOException {
        tool.run(List.of(options.launcher(), "--version"), Map.of(), program, PATIENCE);
        String version = tool.output()
                .lines()
                .filter(line -> line.matches(".*Open ?(MPI|RTE).*"))
                .findFirst()
                .orElse("");
        NativeLaunch launch = version.isEmpty()
                ? NativeLaunch.generic(ours.pes())
                : NativeLaunch.openMpi(hosts, ours.transport(), System.getenv());
        if (version.isEmpty()) {
            out.println(options.launcher()
                    + " is not Open MPI's: give it the hosts and the transport with --oshrun-flags.");
        }
        Map<String, String> environment = new LinkedHashMap<>(launch.environment());
        String settings =
                environment.entrySet().stream().map(entry -> entry + " ").collect(Collectors.joining());
        // Open MPI asks root to confirm; whoever runs our job as root has made that choice.
        environment.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
        environment.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        List<String> command = new ArrayList<>(List.of(options.launcher()));
        command.addAll(launch.arguments());
        command.addAll(options.launcherFlags());
        String shown = settings + String.join(" ", command);
        out.println("Running it: " + shown);
        out.flush();

        command.add(program.toString());
        Results theirs = runPlan(planned(ours.rows()), command, environment, folder, tool);
        Map<String, String> facts = new LinkedHashMap<>();
        // Open MPI gives only its web address as its name.
        String implementation = version.isEmpty()
                ? theirs.implementation()
                : theirs.implementation()
                        .replaceFirst("https?://\\S+", "Open MPI " + version.replaceAll(".* |[^\\w.]", ""));
        facts.put("command", shown);
        return new Results(
                implementation, theirs.pes(), launch.transport(), facts, theirs.rows(), skipped(ours, theirs));
    }

    /** Runs the twin. Where the library crashes, hangs or gives wrong data, it starts again at the next routine. */
    private Results runPlan(
            List<ResultRow> plan, List<String> command, Map<String, String> environment, Path folder, Tool tool)
            throws IOException {
        Path file = folder.resolve("results.json");
        Path marker = folder.resolve("results.json.row");
        List<ResultRow> rows = new ArrayList<>();
        Set<Skipped> failed = new LinkedHashSet<>();
        int failures = 0;
        for (int first = 0; ; ) {
            Files.deleteIfExists(file);
            Files.deleteIfExists(marker);
            List<String> whole = new ArrayList<>(command);
            whole.addAll(List.of(file.toString(), Integer.toString(first)));
            OptionalInt status = tool.run(whole, environment, file, PATIENCE.plusNanos(4 * pace.samplingNs()));
            String fate = status.isEmpty()
                    ? "made no progress for " + PATIENCE.toSeconds() + " s"
                    : "ended with status " + status.getAsInt();
            // The file decides, not the status: some libraries crash in finalize, after all is measured.
            String text = Files.exists(file) ? Files.readString(file) : "";
            boolean complete = text.endsWith(END);
            if (!complete && (marker.toFile().length() == 0 || failures == MOST_FAILURES)) {
                throw new IOException("the C twin " + fate
                        + (failures == 0 ? " before its first row" : ", after " + failures + " other failures")
                        + ". " + options.launcher() + " said:" + System.lineSeparator() + tool.output());
            }
            Results part = ResultJson.parse("the C twin's results", complete ? text : text + END);
            rows.addAll(part.rows());
            if (complete) {
                return new Results(part.implementation(), part.pes(), "", Map.of(), rows, List.copyOf(failed));
            }
            first = Integer.parseInt(Files.readString(marker));
            ResultRow row = plan.get(first);
            String reason = "the native job " + fate + " at " + row.bytes() + " bytes"
                    + tool.output().lines().findFirst().map(line -> ": " + line).orElse("");
            failures++;
            out.println("Leaving out " + row.routine() + ": " + reason);
            while (first < plan.size()
                    && plan.get(first).routine().equals(row.routine())
                    && plan.get(first).type().equals(row.type())) {
                failed.add(new Skipped(
                        row.category(), row.routine(), plan.get(first++).method(), reason));
            }
        }
    }

    private static String name(ResultRow row) {
        return row.routine() + " " + row.method();
    }

    /** Returns the rows that were sampled in batches; the twin has none of the others. */
    private static List<ResultRow> planned(List<ResultRow> rows) {
        return rows.stream().filter(row -> row.batch() > 0).toList();
    }

    private static List<Skipped> skipped(Results ours, Results theirs) {
        Set<String> tried = new HashSet<>();
        theirs.rows().forEach(row -> tried.add(name(row)));
        theirs.skipped().forEach(one -> tried.add(one.routine() + " " + one.method()));
        List<Skipped> skipped = new ArrayList<>(theirs.skipped());
        for (ResultRow row : ours.rows()) {
            if (tried.add(name(row))) {
                skipped.add(
                        new Skipped(row.category(), row.routine(), row.method(), "not in the C twin for this library"));
            }
        }
        return skipped;
    }

    /** Returns the C text that tells the twin our rows, each with the batch that we used, and how long to sample. */
    static String plan(List<ResultRow> rows, Pace pace) {
        StringBuilder text = new StringBuilder();
        text.append("#define WARM_UP_NS " + pace.warmUpNs() + "\n#define SAMPLING_NS " + pace.samplingNs() + "\n");
        text.append(
                "#define FEWEST_SAMPLES " + pace.fewestSamples() + "\n#define EXACT_SAMPLES " + pace.samples() + "\n");
        text.append("static const struct row plan[] = {\n");
        for (ResultRow row : planned(rows)) {
            CType type = Stream.of(CType.values())
                    .filter(one -> one.label().equals(row.type()))
                    .findFirst()
                    .orElse(CType.LONG);
            text.append(String.format(
                    Locale.ROOT,
                    "{\"%s\", \"%s\", \"%s\", \"%s\", AS_%s, %d, %d, %d, %d, %d},\n",
                    row.category(),
                    row.routine(),
                    row.type(),
                    row.method(),
                    type.lanes() == 1 ? type.storage().name() : "PAIR",
                    type.isUnsigned() ? 1 : 0,
                    type.width(),
                    row.bytes(),
                    row.stride(),
                    row.batch()));
        }
        return text.append("{0}};\n").toString();
    }

    private static Path extract(String name, Path folder) throws IOException {
        try (InputStream in = requireNonNull(Twin.class.getResourceAsStream(name), name)) {
            Files.copy(in, folder.resolve(name));
        }
        return folder.resolve(name);
    }

    private static void delete(Path folder) {
        File[] files = folder.toFile().listFiles();
        Stream.of(files == null ? new File[0] : files).forEach(File::delete);
        folder.toFile().delete();
    }
}
