package io.jshmem.bench.result;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Aligned columns for a terminal. */
public final class TextTable {
    private TextTable() {}

    /**
     * Gives {@code out} the titles and a line for each item. It asks for the cells twice, and keeps none. A column whose
     * cells are all empty is left out.
     *
     * @param isText tells the columns that are left-aligned
     */
    public static <T> void print(
            List<String> titles,
            List<T> items,
            Function<T, List<String>> cells,
            IntPredicate isText,
            Consumer<String> out) {
        int[] widths = new int[titles.size()];
        for (T item : items) {
            List<String> line = cells.apply(item);
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], line.get(column).length());
            }
        }
        Arrays.setAll(
                widths,
                column -> widths[column] == 0
                        ? 0
                        : Math.max(widths[column], titles.get(column).length()));
        if (!items.isEmpty()) {
            out.accept(align(titles, widths, isText));
        }
        items.forEach(item -> out.accept(align(cells.apply(item), widths, isText)));
    }

    private static String align(List<String> cells, int[] widths, IntPredicate isText) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            if (widths[column] > 0) {
                String cell = cells.get(column).isEmpty() && column < widths.length - 1 ? "-" : cells.get(column);
                int padding = widths[column] - cell.length();
                int before = isText.test(column) ? 0 : padding;
                line.repeat(' ', before).append(cell).repeat(' ', padding - before + 2);
            }
        }
        return line.toString().stripTrailing();
    }
}
