package io.jshmem.bench.twin;

import static java.util.Objects.requireNonNull;

import io.jshmem.bench.compare.Source;
import io.jshmem.bench.harness.Pace;
import io.jshmem.bench.harness.Pairing;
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
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the C twin for the rows that we measured, runs it, and reads its result file. */
public final class Twin {
    private static final List<String> SOURCES =
            List.of("main.c", "rows.c", "transfers.c", "atomics.c", "collectives.c", "others.c");
    private static final String HEADER = "twin.h";
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int MAX_FAILURES = 10;

    /** The last line of a whole result file. */
    private static final String END = "\n]}\n";

    private final TwinOptions options;
    private final Pace pace;
    private final int passes;
    private final Site site;
    private final Pairing pairing;
    private final PrintWriter out;

    /** Creates a twin that runs each way of launching so many {@code passes}. */
    public Twin(TwinOptions options, Pace pace, int passes, Site site, Pairing pairing, PrintWriter out) {
        this.options = options;
        this.pace = pace;
        this.passes = passes;
        this.site = site;
        this.pairing = pairing;
        this.out = out;
    }

    /**
     * Returns the native library's results for those of our rows that the twin and the library have: first on our kind of
     * transport, then on its own if that may be another.
     *
     * @throws IOException with a message for the user, if the twin cannot be built or started, or fails again and again
     */
    public List<Source> run(Results ours) throws IOException {
        // Other hosts must see the program, and the working directory is what they share with this one.
        Path folder = (site.logins().size() == 1
                        ? Files.createTempDirectory("jshmem-twin-")
                        : Files.createTempDirectory(Path.of(""), "jshmem-twin-"))
                .toAbsolutePath();
        Thread hook = new Thread(() -> delete(folder));
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            Tool tool = new Tool(folder.resolve("log"));
            out.println();
            out.println("Building the C twin with " + options.compiler());
            Plan plan = new Plan(ours.rows());
            return launchAll(ours, plan, build(plan, folder, tool), tool);
        } finally {
            delete(folder);
            ShutdownHooks.remove(hook);
        }
    }

    private Path build(Plan plan, Path folder, Tool tool) throws IOException {
        Path program = folder.resolve("twin");
        List<String> command =
                new ArrayList<>(List.of(options.compiler(), "-std=c99", "-O2", "-o", program.toString()));
        extract(HEADER, folder);
        for (String source : SOURCES) {
            command.add(extract(source, folder).toString());
        }
        Files.writeString(folder.resolve("plan.h"), plan.header(pace, pairing, site.order()));
        command.addAll(options.compilerFlags());
        if (tool.run(command, Map.of(), program, PATIENCE).orElse(1) != 0 || !Files.exists(program)) {
            throw new IOException(
                    options.compiler() + " could not build the C twin; see --oshcc and --oshcc-flags. It said:"
                            + System.lineSeparator() + tool.output());
        }
        return program;
    }

    private List<Source> launchAll(Results ours, Plan plan, Path program, Tool tool) throws IOException {
        tool.run(List.of(options.launcher(), "--version"), Map.of(), program, PATIENCE);
        String version = tool.output()
                .lines()
                .filter(line -> line.matches(".*Open ?(MPI|RTE).*"))
                .map(line -> "Open MPI " + line.replaceAll(".* |[^\\w.]", ""))
                .findFirst()
                .orElse("");
        if (version.isEmpty()) {
            out.println(options.launcher()
                    + " is not Open MPI's: give it the hosts and the transport with --oshrun-flags.");
        }
        List<NativeLaunch> launches = version.isEmpty()
                ? List.of(NativeLaunch.generic(ours.pes()))
                : NativeLaunch.openMpi(site, ours.transport(), System.getenv(), options.launcherFlags());
        Map<String, Fastest> columns = new LinkedHashMap<>();
        for (NativeLaunch launch : launches) {
            List<String> command = new ArrayList<>(List.of(options.launcher()));
            command.addAll(launch.arguments());
            command.addAll(options.launcherFlags());
            String shown = launch.environment().entrySet().stream()
                            .map(entry -> entry + " ")
                            .collect(Collectors.joining())
                    + String.join(" ", command);
            out.println(("Running it " + launch.variant()).strip() + ": " + shown);
            out.flush();
            command.add(program.toString());
            Map<String, String> environment = new LinkedHashMap<>(launch.environment());
            // Open MPI asks root to confirm; whoever runs our job as root has made that choice.
            environment.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
            environment.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
            List<Results> runs = new ArrayList<>();
            try {
                while (runs.size() < passes) {
                    runs.add(runPlan(plan.rows, command, environment, program.resolveSibling("results.json"), tool));
                }
            } catch (IOException e) {
                if (columns.isEmpty()) {
                    throw e;
                }
                out.println("Leaving out " + launch.label() + ", " + launch.variant() + ": " + e.getMessage());
                continue;
            }
            columns.computeIfAbsent(launch.label(), _ -> new Fastest(launch.transport(), version))
                    .add(launch.variant(), shown, runs);
        }
        return columns.entrySet().stream()
                .map(column -> new Source(column.getKey(), column.getValue().results(ours)))
                .toList();
    }

    /** Runs the twin. Where the library crashes, hangs or gives wrong data, it starts again at the next routine. */
    private Results runPlan(
            List<ResultRow> plan, List<String> command, Map<String, String> environment, Path file, Tool tool)
            throws IOException {
        Path marker = Path.of(file + ".row");
        List<ResultRow> rows = new ArrayList<>();
        Set<Skipped> failed = new LinkedHashSet<>();
        // A hang costs a minute, so each counts. Other failures count once for a routine.
        Set<String> failures = new HashSet<>();
        Duration patience = patience(plan);
        for (int first = 0; ; ) {
            Files.deleteIfExists(file);
            Files.deleteIfExists(marker);
            List<String> whole = new ArrayList<>(command);
            whole.addAll(List.of(file.toString(), Integer.toString(first)));
            OptionalInt status = tool.run(whole, environment, file, patience);
            String fate = status.isEmpty()
                    ? "made no progress for " + patience.toSeconds() + " s"
                    : "ended with status " + status.getAsInt();
            // The file decides, not the status: some libraries crash in finalize, after all is measured.
            String text = Files.exists(file) ? Files.readString(file) : "";
            boolean complete = text.endsWith(END);
            if (!complete && marker.toFile().length() == 0) {
                throw new IOException("the C twin " + fate
                        + (failures.isEmpty()
                                ? " before its first row"
                                : ", after " + failures.size() + " other failures")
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
            failures.add(status.isEmpty() ? "hang at " + first : row.routine());
            out.println("Leaving out " + row.routine() + ": " + reason);
            while (first < plan.size()
                    && plan.get(first).routine().equals(row.routine())
                    && plan.get(first).type().equals(row.type())) {
                failed.add(new Skipped(
                        row.category(), row.routine(), plan.get(first++).method(), reason));
            }
            if (failures.size() > MAX_FAILURES) {
                String rest = "the native library had failed " + failures.size() + " times before";
                out.println("Leaving out the rest: " + rest);
                plan.subList(first, plan.size())
                        .forEach(left -> failed.add(new Skipped(left.category(), left.routine(), left.method(), rest)));
                return new Results(part.implementation(), part.pes(), "", Map.of(), rows, List.copyOf(failed));
            }
        }
    }

    /** Returns how long a row may take. With {@code --ntimes} that is ten times what our longest took. */
    private Duration patience(List<ResultRow> plan) {
        double longestNs = plan.stream()
                .mapToDouble(row -> row.meanNs() * row.batch() * pace.samples())
                .max()
                .orElse(0);
        return PATIENCE.plusNanos(4 * pace.samplingNs() + (long) (10 * longestNs));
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
