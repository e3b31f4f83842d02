package io.jshmem.bench.baseline;

import static java.util.Objects.requireNonNull;

import io.jshmem.bench.harness.Pairing;
import io.jshmem.bench.harness.TimeBudget;
import io.jshmem.bench.result.CoreConditions;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Skipped;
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

/** Builds the C version of the measured rows, runs it, and reads the results. */
public record NativeBaseline(
        BaselineOptions options,
        TimeBudget budget,
        int passes,
        HostLayout hostLayout,
        Pairing pairing,
        PrintWriter out) {
    private static final List<String> SOURCES =
            List.of("main.c", "rows.c", "cores.c", "transfers.c", "atomics.c", "collectives.c", "others.c");
    private static final String HEADER = "baseline.h";
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final int MAX_FAILURES = 10;

    /** The last line of a whole result file. */
    private static final String END = "\n]}\n";

    /** Builds the baseline for some of our rows. */
    Path build(PlanHeader plan, BuildDirectory directory) throws IOException {
        extract(HEADER, directory.path);
        Files.writeString(directory.path.resolve("plan.h"), plan.header(budget, pairing, hostLayout.order()));
        return build(SOURCES, List.of("-O2"), directory.path, directory.runner);
    }

    Path build(List<String> sources, List<String> flags, Path directory, CommandRunner runner) throws IOException {
        Path program = directory.resolve("baseline");
        List<String> command = new ArrayList<>(List.of(options.compiler(), "-std=c99", "-o", program.toString()));
        for (String source : sources) {
            command.add(extract(source, directory).toString());
        }
        command.addAll(flags);
        command.addAll(options.compilerFlags());
        if (runner.run(command, Map.of(), program, TIMEOUT).orElse(1) != 0 || !Files.exists(program)) {
            throw new IOException(options.compiler()
                    + " could not build the native baseline; see --oshcc and --oshcc-flags. Its output was:"
                    + System.lineSeparator() + runner.output());
        }
        return program;
    }

    /** Returns Open MPI's name and version, or an empty text for another library. */
    String openMpiVersion(Path program, CommandRunner runner) throws IOException {
        runner.run(List.of(options.launcher(), "--version"), Map.of(), program, TIMEOUT);
        String version = runner.output()
                .lines()
                .filter(line -> line.matches(".*Open ?(MPI|RTE).*"))
                .map(line -> "Open MPI " + line.replaceAll(".* |[^\\w.]", ""))
                .findFirst()
                .orElse("");
        if (version.isEmpty()) {
            out.println(options.launcher()
                    + " is not Open MPI's: give it the hosts and the transport with --oshrun-flags.");
        }
        return version;
    }

    List<NativeLaunch> launches(Results ours, String version) {
        return version.isEmpty()
                ? List.of(NativeLaunch.generic(ours.pes()))
                : NativeLaunch.openMpi(hostLayout, ours.transport(), System.getenv(), options.launcherFlags());
    }

    /** Returns the launcher's command line, up to the program. */
    List<String> command(NativeLaunch launch) {
        List<String> command = new ArrayList<>(List.of(options.launcher()));
        command.addAll(launch.arguments());
        command.addAll(options.launcherFlags());
        return command;
    }

    /** Returns a launch as a shell command. */
    String describe(NativeLaunch launch) {
        return launch.environment().entrySet().stream()
                        .map(entry -> entry + " ")
                        .collect(Collectors.joining())
                + String.join(" ", command(launch));
    }

    static Map<String, String> environment(NativeLaunch launch) {
        Map<String, String> environment = new LinkedHashMap<>(launch.environment());
        // Open MPI asks root to confirm; whoever runs our job as root has made that choice.
        environment.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
        environment.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        return environment;
    }

    /** Runs the baseline. Where the library crashes, hangs or gives wrong data, it starts again at the next routine. */
    Results runPlan(
            List<ResultRow> plan,
            List<String> command,
            Map<String, String> environment,
            Path file,
            CommandRunner runner)
            throws IOException {
        Path marker = Path.of(file + ".row");
        List<ResultRow> rows = new ArrayList<>();
        Set<Skipped> failed = new LinkedHashSet<>();
        // A hang costs a minute, so each counts. Other failures count once for a routine.
        Set<String> failures = new HashSet<>();
        Duration timeout = timeout(plan);
        for (int first = 0; ; ) {
            Files.deleteIfExists(file);
            Files.deleteIfExists(marker);
            List<String> whole = new ArrayList<>(command);
            whole.addAll(List.of(file.toString(), Integer.toString(first)));
            OptionalInt status = runner.run(whole, environment, file, timeout);
            String outcome = status.isEmpty()
                    ? "made no progress for " + timeout.toSeconds() + " s"
                    : "ended with status " + status.getAsInt();
            // The file shows success better than the exit status: some libraries crash in finalize, after all rows are
            // measured.
            String text = Files.exists(file) ? Files.readString(file) : "";
            boolean complete = text.endsWith(END);
            if (!complete && marker.toFile().length() == 0) {
                throw new IOException("the native baseline " + outcome
                        + (failures.isEmpty()
                                ? " before its first row"
                                : ", after " + failures.size() + " other failures")
                        + ". " + options.launcher() + " printed:" + System.lineSeparator() + runner.output());
            }
            Results part = ResultJson.parse("the native baseline's results", complete ? text : text + END);
            part.rows().forEach(row -> rows.add(CoreConditions.normalize(row)));
            if (complete) {
                return new Results(part.implementation(), part.pes(), "", Map.of(), rows, List.copyOf(failed), null);
            }
            first = Integer.parseInt(Files.readString(marker));
            ResultRow row = plan.get(first);
            String reason = "the native job " + outcome + " at " + row.bytes() + " bytes"
                    + runner.output()
                            .lines()
                            .findFirst()
                            .map(line -> ": " + line)
                            .orElse("");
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
                return new Results(part.implementation(), part.pes(), "", Map.of(), rows, List.copyOf(failed), null);
            }
        }
    }

    /**
     * Returns the timeout of a row. With {@code --ntimes} it includes ten times the duration of jshmem's longest row.
     */
    private Duration timeout(List<ResultRow> plan) {
        double longestNs = plan.stream()
                .mapToDouble(row -> row.meanNs() * row.batch() * budget.samples())
                .max()
                .orElse(0);
        return TIMEOUT.plusNanos(4 * budget.samplingNs() + (long) (10 * longestNs));
    }

    private static Path extract(String name, Path directory) throws IOException {
        try (InputStream in = requireNonNull(NativeBaseline.class.getResourceAsStream(name), name)) {
            Files.copy(in, directory.resolve(name));
        }
        return directory.resolve(name);
    }
}
