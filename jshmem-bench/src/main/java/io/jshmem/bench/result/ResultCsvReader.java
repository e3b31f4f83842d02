package io.jshmem.bench.result;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads what {@link ResultCsv} writes, also after a spreadsheet has saved it. Columns are found by their names. */
public final class ResultCsvReader {
    private static final List<String> REQUIRED = List.of("routine", "method", "bytes", "mean_ns");
    private static final Set<String> TEXTS = Set.of("category", "routine", "type", "method", "note");
    private static final Set<String> NUMBERS =
            Set.of("bytes", "batch", "samples", "stride", "mean_ns", "p50_ns", "p99_ns", "max_ns", "low_ns", "high_ns");
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
    private static final String DELIMITERS = ",;\t|";

    /** What the rows of one run have in common. */
    private record Run(String implementation, int pes, String transport) {}

    private final String name;
    private final ResultJsonReader fields;
    private final List<ResultRow> rows = new ArrayList<>();
    private List<String> columns = List.of();
    private Run run = new Run("", 0, "");

    private ResultCsvReader(String name) {
        this.name = name;
        this.fields = new ResultJsonReader(name);
    }

    /** Tells whether a line is the header of the benchmark's CSV. */
    public static boolean isHeader(String line) {
        List<String> names = columnNames(List.of(line.replace("\"", "").split("[" + DELIMITERS + "]")));
        return names.contains("routine") && names.contains("mean_ns");
    }

    /**
     * Passes on each run of a file.
     *
     * @param header the line that {@link #isHeader} has found. The lines above it are left out
     */
    public static void read(String name, BufferedReader text, String header, Consumer<Results> runs)
            throws IOException {
        int number = 1;
        for (String line = text.readLine(); line != null && !line.equals(header); line = text.readLine()) {
            number++;
        }
        new ResultCsvReader(name).read(text, header, number, runs);
    }

    private void read(BufferedReader text, String header, int headerLine, Consumer<Results> runs) throws IOException {
        char delimiter = (char) header.chars()
                .filter(character -> DELIMITERS.indexOf(character) >= 0)
                .findFirst()
                .orElse(',');
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
        long line = headerLine;
        try (CSVParser titles = CSVParser.parse(header, format);
                CSVParser parser = format.parse(text)) {
            setColumns(titles.iterator().next().toList());
            line++;
            for (CSVRecord record : parser) {
                add(record.toList(), runs);
                line = headerLine + parser.getCurrentLineNumber() + 1;
            }
        } catch (IllegalArgumentException e) {
            throw new ResultFileException(name, (int) line, String.valueOf(e.getMessage()));
        } catch (UncheckedIOException e) {
            throw e.getCause() instanceof CSVException
                    ? new ResultFileException(name, (int) line, "a quoted cell does not end with its quote")
                    : e.getCause();
        }
        if (rows.isEmpty()) {
            throw new ResultFileException(name, headerLine, "this CSV has no rows");
        }
        endRun(runs);
    }

    private static List<String> columnNames(List<String> cells) {
        return cells.stream()
                .map(cell -> plain(cell).toLowerCase(Locale.ROOT).replace(' ', '_'))
                .toList();
    }

    private static String plain(String cell) {
        return cell.replace('\u00a0', ' ').strip();
    }

    private void setColumns(List<String> cells) {
        columns = columnNames(cells);
        if (columns.contains("label") && columns.contains("paired")) {
            throw new IllegalArgumentException(
                    "this is the CSV of a comparison; give the files that were compared instead");
        }
        for (String column : REQUIRED) {
            if (!columns.contains(column)) {
                throw new IllegalArgumentException("this CSV has no column \"" + column + "\"");
            }
        }
        for (String column : columns) {
            if ((TEXTS.contains(column) || NUMBERS.contains(column)) && Collections.frequency(columns, column) > 1) {
                throw new IllegalArgumentException("this CSV has two columns \"" + column + "\"");
            }
        }
    }

    private void add(List<String> cells, Consumer<Results> runs) {
        if (cells.stream().allMatch(cell -> plain(cell).isEmpty())) {
            return;
        }
        if (columnNames(cells).containsAll(REQUIRED)) {
            endRun(runs);
            setColumns(cells);
            return;
        }
        if (cells.size() < columns.size() || cells.stream().skip(columns.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw new IllegalArgumentException(
                    "this row has " + Units.counted(cells.size(), "cell") + " where its header has " + columns.size());
        }
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        for (String column : columns) {
            String cell = cell(cells, column);
            if (!cell.isEmpty() && TEXTS.contains(column)) {
                node.put(column, cell);
            } else if (!cell.isEmpty() && NUMBERS.contains(column)) {
                node.put(column, number(column, cell));
            }
        }
        ObjectNode figures = node.putObject("figures");
        for (String figure : cell(cells, "figures").split(" +")) {
            String[] parts = figure.split("=", 2);
            if (!figure.isEmpty()) {
                figures.put(parts[0].toLowerCase(Locale.ROOT), number("figures", parts[parts.length - 1]));
            }
        }
        ResultRow row = fields.row(node);
        String pes = cell(cells, "pes");
        Run own = new Run(
                cell(cells, "implementation"),
                pes.isEmpty() ? 0 : (int) number("pes", pes),
                cell(cells, "transport").toLowerCase(Locale.ROOT));
        if (!own.equals(run)) {
            endRun(runs);
            run = own;
        }
        rows.add(row);
    }

    private String cell(List<String> cells, String column) {
        return columns.contains(column) ? CsvTable.unescape(plain(cells.get(columns.indexOf(column)))) : "";
    }

    private static double number(String column, String cell) {
        if (!NUMBER.matcher(cell).matches()) {
            throw new IllegalArgumentException(
                    "\"" + column + "\" must be a number such as 1234.5, with a decimal point"
                            + " and no separator of thousands, not \"" + cell + "\"");
        }
        return Double.parseDouble(cell);
    }

    private void endRun(Consumer<Results> runs) {
        if (!rows.isEmpty()) {
            Results header =
                    new Results(run.implementation, run.pes, run.transport, Map.of(), List.of(), List.of(), null);
            runs.accept(ResultMigration.migrate(header, rows));
            rows.clear();
        }
    }
}
