package io.jshmem.bench.baseline;

import io.jshmem.bench.compare.LabelledResults;
import io.jshmem.bench.result.PassMatcher;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The passes of the native baseline, one after each of jshmem's. The first builds the program, which the others reuse. */
public final class NativePasses implements AutoCloseable {
    private record Build(BuildDirectory directory, Path program, List<ResultRow> plan, String version) {}

    private final NativeBaseline baseline;
    private final List<NativeLaunch> launches = new ArrayList<>();
    private final Map<String, FastestVariants> columns = new LinkedHashMap<>();
    private @Nullable Build build;
    private int passes;

    public NativePasses(NativeBaseline baseline) {
        this.baseline = baseline;
    }

    /**
     * Runs each launch variant once, on those of our rows that the baseline and the library have.
     *
     * @throws IOException with a message for the user, if the baseline cannot be built or started
     */
    public void run(Results ours) throws IOException {
        if (build == null) {
            build = build(ours);
            launches.addAll(baseline.launches(ours, build.version));
        }
        passes++;
        for (NativeLaunch launch : List.copyOf(launches)) {
            String shown = baseline.describe(launch);
            String pass = baseline.passes() > 1 ? ", pass " + passes + " of " + baseline.passes() : "";
            baseline.out()
                    .println(("Running it " + launch.variant()).strip() + pass + (passes == 1 ? ": " + shown : ""));
            baseline.out().flush();
            try {
                run(build, launch, shown);
            } catch (IOException e) {
                if (columns.isEmpty()) {
                    throw e;
                }
                launches.remove(launch);
                baseline.out()
                        .println("Leaving out " + launch.label() + ", " + launch.variant() + ": " + e.getMessage());
            }
        }
    }

    /** Returns the rows of every pass on our kind of transport. */
    public List<ResultRow> rows() {
        return columns.values().stream()
                .findFirst()
                .map(FastestVariants::passes)
                .orElse(List.of());
    }

    /** Returns the results on our kind of transport, and then on the library's own if that may be another. */
    public List<LabelledResults> results(List<ResultRow> ours, PassMatcher matcher) {
        return columns.entrySet().stream()
                .map(column ->
                        new LabelledResults(column.getKey(), column.getValue().results(ours, matcher::select)))
                .toList();
    }

    /** Removes the program. The results stay. */
    @Override
    public void close() {
        if (build != null) {
            build.directory.close();
            build = null;
        }
    }

    private Build build(Results ours) throws IOException {
        baseline.out().println();
        baseline.out()
                .println("Building the native baseline with "
                        + baseline.options().compiler());
        PlanHeader plan = new PlanHeader(ours.rows());
        BuildDirectory directory = new BuildDirectory(baseline.hostLayout());
        try {
            Path program = baseline.build(plan, directory);
            return new Build(directory, program, plan.rows(), baseline.openMpiVersion(program, directory.runner));
        } catch (IOException e) {
            directory.close();
            throw e;
        }
    }

    private void run(Build built, NativeLaunch launch, String shown) throws IOException {
        List<String> command = new ArrayList<>(baseline.command(launch));
        command.add(built.program.toString());
        Results pass = baseline.runPlan(
                built.plan,
                command,
                NativeBaseline.environment(launch),
                built.program.resolveSibling("results.json"),
                built.directory.runner);
        columns.computeIfAbsent(launch.label(), _ -> new FastestVariants(launch.transport(), built.version))
                .add(launch.variant(), shown, pass);
    }
}
