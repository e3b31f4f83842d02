package io.jshmem.bench.result;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Writes and reads the result file, format 1. A field that is not known is left out. */
public final class ResultJson {
    static final int FORMAT = 1;

    private ResultJson() {}

    /** Writes {@code results} to {@code file}, replacing what it held. */
    public static void write(Results results, Path file) throws IOException {
        try (JsonGenerator json = new JsonFactory().createGenerator(Files.newBufferedWriter(file))) {
            json.useDefaultPrettyPrinter();
            json.writeStartObject();
            json.writeNumberField("format", FORMAT);
            json.writeStringField("implementation", results.implementation());
            json.writeNumberField("pes", results.pes());
            json.writeStringField("transport", results.transport());
            json.writeObjectFieldStart("environment");
            for (Map.Entry<String, String> fact : results.environment().entrySet()) {
                json.writeStringField(fact.getKey(), fact.getValue());
            }
            json.writeEndObject();
            json.writeArrayFieldStart("results");
            for (ResultRow row : results.rows()) {
                writeRow(row, json);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("skipped");
            for (Skipped skipped : results.skipped()) {
                json.writeStartObject();
                json.writeStringField("category", skipped.category());
                json.writeStringField("routine", skipped.routine());
                json.writeStringField("method", skipped.method());
                json.writeStringField("reason", skipped.reason());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    /** Writes one element of the {@code results} array. */
    public static void writeRow(ResultRow row, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("category", row.category());
        json.writeStringField("routine", row.routine());
        json.writeStringField("type", row.type());
        json.writeStringField("method", row.method());
        json.writeNumberField("bytes", row.bytes());
        writeUnlessZero("stride", row.stride(), json);
        writeUnlessZero("batch", row.batch(), json);
        writeUnlessZero("samples", row.samples(), json);
        json.writeNumberField("mean_ns", row.meanNs());
        ResultRow.Spread spread = row.spread();
        if (spread != null) {
            json.writeNumberField("p50_ns", spread.p50Ns());
            json.writeNumberField("p99_ns", spread.p99Ns());
            json.writeNumberField("max_ns", spread.maxNs());
        }
        if (!row.percentiles().isEmpty()) {
            json.writeArrayFieldStart("percentiles");
            for (Percentile point : row.percentiles()) {
                json.writeArray(new double[] {point.percent(), point.ns()}, 0, 2);
            }
            json.writeEndArray();
        }
        if (!row.figures().isEmpty()) {
            json.writeObjectFieldStart("figures");
            for (Map.Entry<String, Double> figure : row.figures().entrySet()) {
                json.writeNumberField(figure.getKey(), figure.getValue());
            }
            json.writeEndObject();
        }
        if (!row.note().isEmpty()) {
            json.writeStringField("note", row.note());
        }
        json.writeEndObject();
    }

    /** Reads a result file. */
    public static Results read(Path file) throws IOException {
        return parse(file.toString(), Files.readString(file));
    }

    /** Parses the text of a result file; {@code name} stands for it in messages. Unknown fields are ignored. */
    public static Results parse(String name, String text) throws IOException {
        return new ResultJsonReader(name).read(text);
    }

    private static void writeUnlessZero(String name, long value, JsonGenerator json) throws IOException {
        if (value != 0) {
            json.writeNumberField(name, value);
        }
    }
}
