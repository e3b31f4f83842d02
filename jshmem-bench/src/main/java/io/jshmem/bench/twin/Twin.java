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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the C twin for the rows that we measured, runs it, and reads its result file. */
public final class Twin {
    private static final List<String> SOURCES = List.of("main.c", "transfers.c", "atomics.c", "collectives.c", "others.c");
    private static final String HEADER = "twin.h";
    private static final Duration PATIENCE = Duration.ofMinutes(2);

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
     * @throws IOException with a message for the user, if the twin cannot be built or does not reach its last row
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
            return launch(ours, build(ours, folder, tool), tool);
        } finally {
            delete(folder);
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }

    private Path build(Results ours, Path folder, Tool tool) throws IOException {
        Path program = folder.resolve("twin");
        List<String> command = new ArrayList<>(List.of(options.compiler(), "-std=c99", "-O2", "-o", program.toString()));
        extract(HEADER, folder);
        for (String source : SOURCES) {
            command.add(extract(source, folder).toString());
        }
        Files.writeString(folder.resolve("plan.h"), plan(ours.rows(), pace));
        command.addAll(options.compilerFlags());
        if (tool.run(command, Map.of(), program, PATIENCE).orElse(1) != 0 || !Files.exists(program)) {
            throw new IOException(options.compiler() + " could not build the C twin; see --oshcc and --oshcc-flags. It said:"
                    + System.lineSeparator() + tool.output());
        }
        return program;
    }

    private Results launch(Results ours, Path program, Tool tool) throws IOException {
        tool.run(List.of(options.launcher(), "--version"), Map.of(), program, PATIENCE);
        String version = tool.output().lines().filter(line -> line.matches(".*Open ?(MPI|RTE).*")).findFirst().orElse("");
        NativeLaunch launch = version.isEmpty()
                ? NativeLaunch.generic(ours.pes())
                : NativeLaunch.openMpi(hosts, ours.transport(), System.getenv());
        if (version.isEmpty()) {
            out.println(options.launcher() + " is not Open MPI's: give it the hosts and the transport with --oshrun-flags.");
        }
        Map<String, String> environment = new LinkedHashMap<>(launch.environment());
        String settings = environment.entrySet().stream().map(entry -> entry + " ").collect(Collectors.joining());
        // Open MPI asks root to confirm; whoever runs our job as root has made that choice.
        environment.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
        environment.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        List<String> command = new ArrayList<>(List.of(options.launcher()));
        command.addAll(launch.arguments());
        command.addAll(options.launcherFlags());
        String shown = settings + String.join(" ", command);
        out.println("Running it: " + shown);
        out.flush();

        Path file = program.resolveSibling("results.json");
        command.addAll(List.of(program.toString(), file.toString()));
        OptionalInt status = tool.run(command, environment, file, PATIENCE.plusNanos(4 * pace.samplingNs()));
        // The file decides, not the status: some libraries crash in finalize, after all is measured.
        String text = Files.exists(file) ? Files.readString(file) : "";
        if (!text.endsWith("]}\n")) {
            throw new IOException("the C twin "
                    + (status.isEmpty() ? "made no progress for " + PATIENCE.toSeconds() + " s" : "ended with status " + status.getAsInt())
                    + lastRow(program.resolveSibling("results.json.row")) + ". " + options.launcher() + " said:"
                    + System.lineSeparator() + tool.output());
        }
        Results theirs = ResultJson.parse("the C twin's results", text);
        Map<String, String> facts = new LinkedHashMap<>(theirs.environment());
        facts.put("launcher", version.isEmpty() ? options.launcher() : version);
        facts.put("command", shown);
        return new Results(theirs.implementation(), theirs.pes(), launch.transport(), facts, theirs.rows(), skipped(ours, theirs));
    }

    private static String lastRow(Path marker) throws IOException {
        return Files.exists(marker) ? " in " + Files.readString(marker).strip() : " before its first row";
    }

    private static List<Skipped> skipped(Results ours, Results theirs) {
        Set<String> measured = theirs.rows().stream().map(row -> row.routine() + " " + row.method()).collect(Collectors.toSet());
        return ours.rows().stream()
                .filter(row -> !measured.contains(row.routine() + " " + row.method()))
                .map(row -> new Skipped(row.category(), row.routine(), row.method(), "not in the C twin for this library"))
                .distinct()
                .toList();
    }

    /** Returns the C text that tells the twin our rows, each with the batch that we used, and how long to sample. */
    static String plan(List<ResultRow> rows, Pace pace) {
        StringBuilder text = new StringBuilder();
        text.append("#define WARM_UP_NS " + pace.warmUpNs() + "\n#define SAMPLING_NS " + pace.samplingNs() + "\n");
        text.append("#define FEWEST_SAMPLES " + pace.fewestSamples() + "\n#define EXACT_SAMPLES " + pace.samples() + "\n");
        text.append("static const struct row plan[] = {\n");
        for (ResultRow row : rows) {
            CType type = Stream.of(CType.values()).filter(one -> one.label().equals(row.type())).findFirst().orElse(CType.LONG);
            if (row.batch() > 0) {
                text.append(String.format(Locale.ROOT, "{\"%s\", \"%s\", \"%s\", \"%s\", AS_%s, %d, %d, %d, %d, %d},\n",
                        row.category(), row.routine(), row.type(), row.method(),
                        type.lanes() == 1 ? type.storage().name() : "PAIR", type.isUnsigned() ? 1 : 0,
                        type.width(), row.bytes(), row.stride(), row.batch()));
            }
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
