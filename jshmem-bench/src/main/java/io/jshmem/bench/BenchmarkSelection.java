package io.jshmem.bench;

import io.jshmem.bench.harness.Benchmark;
import io.jshmem.bench.harness.Category;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Selects benchmarks. Categories, routines and {@code --headline} add to the selection, and methods filter it. */
final class BenchmarkSelection {
    private BenchmarkSelection() {}

    /**
     * Returns the chosen benchmarks of each category that has any, in the catalog's order.
     *
     * @throws IllegalArgumentException if a name is not known or nothing is chosen
     */
    static Map<Category, List<Benchmark>> of(List<Category> catalog, Set<Category> flagged, BenchOptions options) {
        boolean named = options.headline || !flagged.isEmpty() || !options.routines.isEmpty();
        if (!named && !options.all && !options.list) {
            throw new IllegalArgumentException(
                    "choose what to run: --all, --headline, --bench ROUTINE, or a category such as --test_remote");
        }
        List<String> methods =
                options.methods.stream().map(BenchmarkSelection::plain).toList();
        List<Benchmark> known = new ArrayList<>();
        List<Benchmark> beforeMethods = new ArrayList<>();
        Map<Category, List<Benchmark>> chosen = new LinkedHashMap<>();
        for (Category category : catalog) {
            for (Benchmark benchmark : category.benchmarks()) {
                known.add(benchmark);
                if (options.all
                        || !named
                        || flagged.contains(category)
                        || (options.headline && benchmark.isHeadline())
                        || options.routines.stream().anyMatch(name -> names(name, benchmark))) {
                    beforeMethods.add(benchmark);
                    if (methods.isEmpty() || methods.stream().anyMatch(benchmark::hasMethod)) {
                        chosen.computeIfAbsent(category, _ -> new ArrayList<>()).add(benchmark);
                    }
                }
            }
        }
        options.routines.forEach(name -> checkRoutine(name, known));
        for (String method : methods) {
            if (beforeMethods.stream().noneMatch(benchmark -> benchmark.hasMethod(method))) {
                throw new IllegalArgumentException(
                        "--benchtype " + method + " is not a method of the chosen benchmarks; theirs are "
                                + join(beforeMethods, Benchmark::method));
            }
        }
        return chosen;
    }

    private static void checkRoutine(String name, List<Benchmark> known) {
        if (known.stream().anyMatch(benchmark -> names(name, benchmark))) {
            return;
        }
        String routine = plain(name).replaceFirst(":.*", "");
        List<Benchmark> same =
                known.stream().filter(benchmark -> names(routine, benchmark)).toList();
        String stem = routine.replaceFirst("^shmem_", "");
        List<Benchmark> alike = known.stream()
                .filter(benchmark -> benchmark.routine().contains(stem) || routine.startsWith(benchmark.routine()))
                .sorted(Comparator.comparingInt(
                        benchmark -> Math.abs(benchmark.routine().length() - "shmem_".length() - stem.length())))
                .toList();
        String advice = !same.isEmpty()
                ? "its methods are " + join(same, Benchmark::method)
                : alike.isEmpty() || stem.isEmpty()
                        ? "--list shows those that are"
                        : "did you mean " + join(alike, Benchmark::routine) + "?";
        throw new IllegalArgumentException("--bench " + name + " is not a benchmark; " + advice);
    }

    private static boolean names(String name, Benchmark benchmark) {
        String[] parts = plain(name).split(":", 2);
        return (benchmark.routine().equals(parts[0]) || benchmark.routine().equals("shmem_" + parts[0]))
                && (parts.length == 1 || benchmark.hasMethod(parts[1]));
    }

    private static String plain(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    private static String join(List<Benchmark> benchmarks, Function<Benchmark, String> part) {
        return benchmarks.stream().map(part).distinct().collect(Collectors.joining(", "));
    }
}
