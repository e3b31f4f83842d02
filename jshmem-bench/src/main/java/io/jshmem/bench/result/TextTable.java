package io.jshmem.bench.result;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Aligned columns for a terminal. */
public final class TextTable {
    /** The length of a line that a terminal is taken to show. */
    public static final int WIDTH = 120;

    private static final String INDENT = "    ";

    private TextTable() {}

    /** Breaks a line that is over {@link #WIDTH} at spaces, and indents what follows. A longer word stays whole. */
    public static List<String> wrap(String line) {
        List<String> lines = new ArrayList<>();
        int start = 0;
        for (String indent = ""; start < line.length() || lines.isEmpty(); indent = INDENT) {
            int limit = start + WIDTH - indent.length();
            int end = limit >= line.length() ? line.length() : line.lastIndexOf(' ', limit);
            if (end <= start) {
                end = line.indexOf(' ', limit) < 0 ? line.length() : line.indexOf(' ', limit);
            }
            String part = line.substring(start, end);
            lines.add(indent + (lines.isEmpty() ? part.stripTrailing() : part.strip()));
            start = end + 1;
        }
        return lines;
    }

    /**
     * Returns the line of titles and a line for each item, or nothing if there is no item. It asks for each cell twice, and
     * keeps none. A column whose cells are all empty is left out.
     */
    public static <T> Stream<String> lines(List<TableColumn<T>> columns, List<T> items) {
        int[] widths = columns.stream().mapToInt(column -> width(column, items)).toArray();
        return Stream.concat(
                Stream.of(align(columns, widths, TableColumn::title)).filter(_ -> !items.isEmpty()),
                items.stream()
                        .map(item ->
                                align(columns, widths, column -> column.text().apply(item))));
    }

    private static <T> int width(TableColumn<T> column, List<T> items) {
        int widest =
                items.stream().map(column.text()).mapToInt(String::length).max().orElse(0);
        return widest == 0 ? 0 : Math.max(widest, column.title().length());
    }

    private static <T> String align(
            List<TableColumn<T>> columns, int[] widths, Function<TableColumn<T>, String> cells) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            if (widths[column] > 0) {
                String text = cells.apply(columns.get(column));
                String cell = text.isEmpty() && column < widths.length - 1 ? "-" : text;
                int padding = widths[column] - cell.length();
                int before = columns.get(column).kind() == TableColumn.Kind.TEXT ? 0 : padding;
                line.repeat(' ', before).append(cell).repeat(' ', padding - before + 2);
            }
        }
        return line.toString().stripTrailing();
    }
}
