package io.jshmem.bench.result;

import java.util.function.DoubleFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table for people, on a terminal or in the report.
 *
 * @param text gives what an item's cell shows
 * @param value gives the number that the cell shows, if any
 */
public record TableColumn<T>(String title, Kind kind, Function<T, String> text, Function<T, @Nullable Number> value) {
    /** What the cells hold. Text is aligned left, and the others right. */
    public enum Kind {
        TEXT,
        NUMBER,
        RATIO
    }

    public static <T> TableColumn<T> text(String title, Function<T, String> text) {
        return new TableColumn<>(title, Kind.TEXT, text, _ -> null);
    }

    /** Returns a column whose cell is empty where the value is null. */
    public static <T> TableColumn<T> number(
            String title, Function<T, @Nullable Number> value, DoubleFunction<String> format) {
        Function<T, String> text = item -> {
            Number known = value.apply(item);
            return known == null ? "" : format.apply(known.doubleValue());
        };
        return new TableColumn<>(title, Kind.NUMBER, text, value);
    }

    public static <T> TableColumn<T> time(String title, Function<T, @Nullable Number> ns) {
        return number(title, ns, Units::time);
    }

    public static <T> TableColumn<T> ratio(Function<T, @Nullable Number> ratio) {
        return new TableColumn<>("ratio", Kind.RATIO, TableColumn.<T>number("", ratio, Units::ratio).text, ratio);
    }

    /** Returns a column that shows of each item what this one shows of its {@code part}. */
    public <S> TableColumn<S> of(Function<S, T> part) {
        return new TableColumn<>(title, kind, text.compose(part), item -> value.apply(part.apply(item)));
    }
}
