package io.jshmem.bench.result;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
            if (results.links() != null) {
                writeLinks(results.links(), json);
            }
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
        ResultRow.Interval interval = row.interval();
        if (interval != null) {
            json.writeNumberField("low_ns", interval.lowNs());
            json.writeNumberField("high_ns", interval.highNs());
        }
        ResultRow.Spread spread = row.spread();
        if (spread != null) {
            writeIfKnown("p50_ns", spread.p50(), json);
            writeIfKnown("p99_ns", spread.p99(), json);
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
        try (Reader text = Files.newBufferedReader(file)) {
            return read(file.toString(), text);
        }
    }

    /** As {@link #parse}, for text that need not fit in memory. */
    public static Results read(String name, Reader text) throws IOException {
        return new ResultJsonReader(name).read(text);
    }

    /** Parses the text of a result file; {@code name} stands for it in messages. Unknown fields are ignored. */
    public static Results parse(String name, String text) throws IOException {
        return read(name, new StringReader(text));
    }

    private static void writeLinks(LinkMap links, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("links");
        json.writeFieldName("hosts");
        json.writeArray(links.hosts().toArray(String[]::new), 0, links.hosts().size());
        writeTable("latency_ns", links.latencyNs(), json);
        writeTable("mb_per_s", links.megabytesPerSecond(), json);
        json.writeEndObject();
    }

    private static void writeTable(String name, List<List<Double>> table, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart(name);
        for (List<Double> row : table) {
            json.writeArray(row.stream().mapToDouble(Double::doubleValue).toArray(), 0, row.size());
        }
        json.writeEndArray();
    }

    private static void writeIfKnown(String name, @Nullable Double value, JsonGenerator json) throws IOException {
        if (value != null) {
            json.writeNumberField(name, value);
        }
    }

    private static void writeUnlessZero(String name, long value, JsonGenerator json) throws IOException {
        if (value != 0) {
            json.writeNumberField(name, value);
        }
    }
}
