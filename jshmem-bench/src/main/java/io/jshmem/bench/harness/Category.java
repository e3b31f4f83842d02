package io.jshmem.bench.harness;

import io.jshmem.bench.result.ResultRow;
import java.util.List;

/**
 * The benchmarks behind one {@code --test_} flag. Each PE has an instance of its own. Fields with picocli's
 * {@code Option} annotation become options of the bench command.
 */
public interface Category {
    /** Returns the flag without {@code --test_}. */
    String name();

    /** Returns a few words for the help and for the table's title. */
    String summary();

    /**
     * Returns the benchmarks, in the order in which they run. Called after the command line was parsed.
     *
     * @throws IllegalArgumentException if one of this category's options has a bad value
     */
    List<Benchmark> benchmarks();

    /** Returns what in the run's rows should fail it, by this category's options. */
    default List<String> failures(List<ResultRow> rows) {
        return List.of();
    }
}
