package io.jshmem.bench;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import io.jshmem.bench.harness.RowOptions;
import io.jshmem.bench.harness.TimeBudget;
import io.jshmem.bench.kernels.WholeProgram;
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
    final RowOptions rowOptions;
    final TimeBudget budget;
    final int passes;
    final List<WholeProgram> programs;
    final List<Category> catalog;
    final Map<Category, List<Benchmark>> chosen;

    /** Throws {@link IllegalArgumentException}, with a message for the user, if the command line is wrong. */
    BenchRequest(List<Category> catalog, String... args) {
        this.catalog = catalog;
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
        rowOptions = options.rowOptions();
        budget = options.budget();
        passes = options.passes();
        programs = options.wholePrograms();
        if (!programs.isEmpty()
                && (options.all
                        || options.headline
                        || options.list
                        || !options.routines.isEmpty()
                        || !flagged.isEmpty())) {
            throw new IllegalArgumentException(
                    "--programs runs alone; leave out --all, --headline, --list, --bench and the --test_ flags");
        }
        chosen = options.help || !programs.isEmpty() ? Map.of() : BenchmarkSelection.of(catalog, flagged, options);
        List<Benchmark> all = benchmarks();
        if (!all.isEmpty() && all.stream().allMatch(benchmark -> benchmark.supportsNoType(rowOptions))) {
            throw new IllegalArgumentException(
                    "none of the chosen benchmarks is defined for --type " + String.join(",", options.types));
        }
    }

    List<Benchmark> benchmarks() {
        return chosen.values().stream().flatMap(List::stream).toList();
    }

    /** Reads the {@code --limits} file. It must exist only on the launcher's host and on the host of PE 0. */
    Limits readLimits() {
        return options.limits == null ? Limits.NONE : Limits.read(options.limits, benchmarks());
    }

    private static String flag(Category category) {
        return "--test_" + category.name();
    }
}
