package io.jshmem.bench.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** A CSV file in which text stays text: a cell that a spreadsheet would run as a formula gets an apostrophe. */
public final class CsvTable {
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[=+\\-@]");

    private CsvTable() {}

    /** Writes a line for each object, with the fields that the header names. A missing field gives an empty cell. */
    public static void write(Path file, String header, Stream<ObjectNode> objects) throws IOException {
        List<String> names = List.of(header.split(","));
        try (CSVPrinter printer = new CSVPrinter(Files.newBufferedWriter(file), CSVFormat.RFC4180)) {
            printer.printRecord(names);
            printer.printRecords(objects.map(object -> cells(object, names)));
        }
    }

    /** Returns a cell's text without the apostrophe that {@link #write} has added. */
    static String unescape(String cell) {
        return cell.startsWith("'") && FORMULA.matcher(cell.substring(1)).lookingAt() ? cell.substring(1) : cell;
    }

    private static List<String> cells(JsonNode object, List<String> names) {
        return names.stream().map(object::path).map(CsvTable::format).toList();
    }

    private static String format(JsonNode cell) {
        if (cell.isNumber() && Double.isFinite(cell.doubleValue())) {
            return cell.decimalValue().toPlainString();
        }
        String text = cell.asText("");
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
}
