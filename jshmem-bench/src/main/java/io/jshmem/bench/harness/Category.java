package io.jshmem.bench.harness;

import io.jshmem.bench.result.ResultRow;
import java.util.List;

/**
 * The benchmarks behind one {@code --test_} flag. Each PE has an instance of its own. Fields with picocli's
 * {@code Option} annotation become options of the bench command.
 */
public abstract class Category {
    private final String name;
    private final String summary;

    /** Takes the flag without {@code --test_}, and a few words for the help and for the table's title. */
    protected Category(String name, String summary) {
        this.name = name;
        this.summary = summary;
    }

    public final String name() {
        return name;
    }

    public final String summary() {
        return summary;
    }

    /**
     * Returns the benchmarks, in the order in which they run. Called after the command line was parsed.
     *
     * @throws IllegalArgumentException if one of this category's options has a bad value
     */
    public abstract List<Benchmark> benchmarks();

    /** Returns the reasons why these rows fail the run under this category's options. */
    public List<String> failures(List<ResultRow> rows) {
        return List.of();
    }

    /** Returns the value of an option, or throws {@link IllegalArgumentException} unless it is from 1 to {@code max}. */
    public static int within(String option, int value, int max) {
        if (value < 1 || value > max) {
            throw new IllegalArgumentException(option + " is " + value + ", but must be from 1 to " + max);
        }
        return value;
    }
}
