package io.jshmem.bench.result;

import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** A CSV file in which text stays text: a cell that a spreadsheet would run as a formula gets an apostrophe. */
public final class CsvTable implements Closeable {
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[=+\\-@]");

    private final CSVPrinter printer;

    /** Creates or replaces {@code file}. */
    public CsvTable(Path file) throws IOException {
        printer = new CSVPrinter(Files.newBufferedWriter(file), CSVFormat.RFC4180);
    }

    /** Writes one line of numbers and text; null gives an empty cell. */
    public void add(List<? extends @Nullable Object> cells) throws IOException {
        for (Object cell : cells) {
            printer.print(
                    switch (cell) {
                        case null -> "";
                        case Double number -> BigDecimal.valueOf(number).toPlainString();
                        case String text when FORMULA.matcher(text).lookingAt() -> "'" + text;
                        default -> cell;
                    });
        }
        printer.println();
    }

    @Override
    public void close() throws IOException {
        printer.close();
    }
}
