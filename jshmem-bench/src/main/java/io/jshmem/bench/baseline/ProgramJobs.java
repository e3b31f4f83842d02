package io.jshmem.bench.baseline;

import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.kernels.ProgramMain;
import io.jshmem.bench.kernels.WholeProgram;
import io.jshmem.bench.result.MethodNames;
import io.jshmem.bench.result.PassMerger;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Skipped;
import io.jshmem.bench.result.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs each whole program as a job of its own, in Java and perhaps in C, and times its kernel and its command. */
public final class ProgramJobs {
    /** The prefix of the numbered system properties that hold {@code jshmemrun} and the options to repeat. */
    public static final String LAUNCHER_WORD = "jshmemrun.word.";

    private static final String CATEGORY = "programs";
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final Pattern RESULT = Pattern.compile("verified (\\d+) items in (\\d+) ns");
    private static final Pattern LIBRARY = Pattern.compile("library (.*)");

    /** One way to start the programs, and what it has measured. {@code launch} is null for jshmem. */
    private record Side(
            String name,
            @Nullable NativeLaunch launch,
            List<String> command,
            List<ResultRow> rows,
            List<Skipped> failed) {
        Side(String name, @Nullable NativeLaunch launch, List<String> command) {
            this(name, launch, command, new ArrayList<>(), new ArrayList<>());
        }
    }

    private final NativeBaseline baseline;
    private final Consumer<String> failures;
    private final PrintWriter out;
    private final boolean quick;
    private String library = "";

    /** {@code failures} takes a message for each job that fails. The other programs still run. */
    public ProgramJobs(NativeBaseline baseline, Consumer<String> failures) {
        this.baseline = baseline;
        this.failures = failures;
        out = baseline.out();
        quick = baseline.budget().quick();
    }

    /**
     * Returns jshmem's results, followed by the native library's if they were asked for.
     *
     * @param job describes the benchmark's own job, whose PEs have finalized
     * @throws IOException with a message for the user, if the C programs cannot be built
     */
    public List<LabelledResults> run(List<WholeProgram> programs, Results job) throws IOException {
        try (BuildDirectory build = new BuildDirectory(baseline.hostLayout())) {
            Path directory = build.path;
            CommandRunner runner = build.runner;
            Side java = new Side("jshmem", null, launcherCommand(job));
            List<Side> sides = new ArrayList<>(List.of(java));
            String version = "";
            out.println();
            if (baseline.options().wanted()) {
                out.println("Building the C programs with " + baseline.options().compiler());
                Path executable = baseline.build(List.of("programs.c"), List.of("-O3", "-lm"), directory, runner);
                version = baseline.openMpiVersion(executable, runner);
                for (NativeLaunch launch : baseline.launches(job, version)) {
                    List<String> command = new ArrayList<>(baseline.command(launch));
                    if (!version.isEmpty()) {
                        command.addAll(List.of("-x", "SHMEM_SYMMETRIC_SIZE"));
                    }
                    command.add(executable.toString());
                    sides.add(new Side((launch.label() + " " + launch.variant()).strip(), launch, command));
                    out.println(sides.getLast().name + ": " + baseline.describe(launch));
                }
            }
            out.println("== programs: each in a fresh job; the kernel's rate, and the whole command's time");
            for (WholeProgram program : programs) {
                for (int run = 0; run < baseline.passes(); run++) {
                    for (Side side : sides) {
                        if (side.failed.stream().noneMatch(one -> one.routine().equals(program.label()))) {
                            runJob(program, side, directory, runner);
                        }
                    }
                }
                sides.forEach(side -> print(program, side));
            }
            return results(sides, job, version);
        }
    }

    private List<String> launcherCommand(Results job) {
        List<String> command = new ArrayList<>();
        for (String word = System.getProperty(LAUNCHER_WORD + 0);
                word != null;
                word = System.getProperty(LAUNCHER_WORD + command.size())) {
            command.add(word);
        }
        if (command.isEmpty()) {
            throw new IllegalStateException("--programs needs a job that jshmemrun has started");
        }
        command.addAll(List.of("-np", Integer.toString(job.pes())));
        HostLayout hosts = baseline.hostLayout();
        if (hosts.logins().size() > 1) {
            command.addAll(List.of("-H", hosts.hostList()));
        }
        try {
            command.addAll(List.of(
                    "-cp",
                    Path.of(ProgramMain.class
                                    .getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toURI())
                            .toString()));
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
        return command;
    }

    private void runJob(WholeProgram program, Side side, Path directory, CommandRunner runner) throws IOException {
        List<String> command = new ArrayList<>(side.command);
        Map<String, String> environment = new LinkedHashMap<>();
        String heap = program.heapMebibytes(quick) + "M";
        if (side.launch == null) {
            command.addAll(List.of("--heap", heap, ProgramMain.class.getName()));
        } else {
            environment.putAll(NativeBaseline.environment(side.launch));
            environment.put("SHMEM_SYMMETRIC_SIZE", heap);
        }
        command.addAll(program.arguments(quick));
        long startNs = System.nanoTime();
        OptionalInt status = runner.run(command, environment, directory, TIMEOUT);
        long commandNs = System.nanoTime() - startNs;
        Optional<Matcher> result = runner.find(RESULT);
        // Some native libraries crash in finalize, after a right answer.
        if (result.isEmpty() || status.isEmpty() || (side.launch == null && status.getAsInt() != 0)) {
            String reason = status.isEmpty()
                    ? "did not end within " + TIMEOUT.toSeconds() + " s"
                    : "failed with status " + status.getAsInt();
            side.rows.removeIf(row -> row.routine().equals(program.label()));
            side.failed.add(
                    new Skipped(CATEGORY, program.label(), method(MethodNames.FRESH_KERNEL), "its job " + reason));
            failures.accept(program.label() + " on " + side.name + " " + reason + ". Its output was:"
                    + System.lineSeparator() + runner.output());
            return;
        }
        runner.find(LIBRARY).ifPresent(line -> library = line.group(1));
        double kernelNs = Math.max(1, Long.parseLong(result.get().group(2)));
        side.rows.add(row(program, MethodNames.FRESH_KERNEL, kernelNs)
                .withFigure(
                        rateName(program), 1e3 * Double.parseDouble(result.get().group(1)) / kernelNs));
        side.rows.add(row(program, MethodNames.WHOLE_COMMAND, (double) commandNs)
                .withFigure("exit_status", status.getAsInt()));
    }

    private ResultRow row(WholeProgram program, String method, double ns) {
        return ResultRow.of(CATEGORY, program.label(), "", method(method), 0, ns);
    }

    /** The quick sizes have their own methods, so that they never pair with the full ones. */
    private String method(String name) {
        return quick ? name + "_quick" : name;
    }

    private static String rateName(WholeProgram program) {
        return "million_" + program.items() + "_per_s";
    }

    private void print(WholeProgram program, Side side) {
        List<ResultRow> rows = PassMerger.merge(side.rows.stream()
                .filter(row -> row.routine().equals(program.label()))
                .toList());
        if (!rows.isEmpty()) {
            out.printf(
                    "%-21s %-18s %7s M %-11s %8s%s%n",
                    program.label(),
                    side.name,
                    Units.number(rows.getFirst().figures().getOrDefault(rateName(program), 0.0)),
                    program.items() + "/s",
                    Units.time(rows.getLast().meanNs()),
                    rows.getLast().figures().getOrDefault("exit_status", 0.0) == 0
                            ? ""
                            : "  includes a crash after the result");
            out.flush();
        }
    }

    private List<LabelledResults> results(List<Side> sides, Results job, String version) {
        Side java = sides.getFirst();
        Results ours = new Results(
                job.implementation(),
                job.pes(),
                job.transport(),
                job.environment(),
                PassMerger.merge(java.rows),
                java.failed,
                null);
        Map<String, FastestVariants> columns = new LinkedHashMap<>();
        for (Side side : sides) {
            NativeLaunch launch = side.launch;
            if (launch != null) {
                columns.computeIfAbsent(launch.label(), _ -> new FastestVariants(launch.transport(), version))
                        .add(
                                launch.variant(),
                                baseline.describe(launch),
                                new Results(library, job.pes(), "", Map.of(), side.rows, side.failed, null));
            }
        }
        List<LabelledResults> all = new ArrayList<>(List.of(new LabelledResults(java.name, ours)));
        columns.forEach((label, column) ->
                all.add(new LabelledResults(label, column.results(ours.rows(), UnaryOperator.identity()))));
        return all;
    }
}
