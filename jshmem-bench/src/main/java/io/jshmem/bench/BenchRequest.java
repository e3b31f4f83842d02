package io.jshmem.bench;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.Pace;
import io.jshmem.bench.harness.Shapes;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** A bench command line, parsed and checked. */
final class BenchRequest {
    final BenchOptions options = new BenchOptions();
    final CommandLine command = new CommandLine(options).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
    final List<String> arguments;
    final Shapes shapes;
    final Pace pace;
    final int passes;
    final Map<Category, List<Benchmark>> chosen;

    /** Throws {@link IllegalArgumentException}, with a message for the user, if the command line is wrong. */
    BenchRequest(List<Category> catalog, String... args) {
        arguments = List.of(args);
        for (Category category : catalog) {
            CommandSpec part = CommandSpec.forAnnotatedObjectLenient(category);
            part.addOption(OptionSpec.builder(flag(category))
                    .description("Run: " + category.summary() + ".")
                    .build());
            command.getCommandSpec().addMixin(category.name(), part);
        }
        Set<Category> flagged = new HashSet<>();
        try {
            CommandLine.ParseResult parsed = command.parseArgs(args);
            catalog.stream()
                    .filter(category -> parsed.hasMatchedOption(flag(category)))
                    .forEach(flagged::add);
        } catch (ParameterException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        shapes = options.shapes();
        pace = options.pace();
        passes = options.passes();
        chosen = options.help ? Map.of() : Selection.of(catalog, flagged, options);
        List<Benchmark> all = benchmarks();
        if (!all.isEmpty() && all.stream().allMatch(benchmark -> benchmark.refuses(shapes))) {
            throw new IllegalArgumentException(
                    "none of the chosen benchmarks is defined for --type " + String.join(",", options.types));
        }
    }

    List<Benchmark> benchmarks() {
        return chosen.values().stream().flatMap(List::stream).toList();
    }

    /** Reads the file of {@code --limits}, which only the launcher's host and PE 0's need have. */
    Limits readLimits() {
        return options.limits == null ? Limits.NONE : Limits.read(options.limits, benchmarks());
    }

    private static String flag(Category category) {
        return "--test_" + category.name();
    }
}
