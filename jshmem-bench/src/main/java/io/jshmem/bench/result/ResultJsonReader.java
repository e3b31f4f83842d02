package io.jshmem.bench.result;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses a result file a row at a time, so that a fault can be reported with its line. */
final class ResultJsonReader {
    private final JsonMapper mapper = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();
    private final ObjectNode header = mapper.createObjectNode();
    private final List<ResultRow> rows = new ArrayList<>();

    /** Rows share their few names, which would otherwise take most of the memory. */
    private final Map<String, String> keywords = new HashMap<>();

    private final String name;

    /** What is wrong with the first bad row. It waits, since a fault of the whole file says more. */
    private @Nullable ResultFileException badRow;

    ResultJsonReader(String name) {
        this.name = name;
    }

    Results read(Reader text) throws IOException {
        try (JsonParser parser = mapper.createParser(text)) {
            try {
                scan(parser);
            } catch (JsonProcessingException e) {
                boolean atEnd = e.getOriginalMessage().contains("end-of-input")
                        || (parser.releaseBuffered(Writer.nullWriter()) == 0 && text.read() < 0);
                String cause = atEnd ? "the JSON is cut short" : "not valid JSON: " + e.getOriginalMessage();
                throw new ResultFileException(name, parser.currentLocation().getLineNr(), cause);
            }
        }
        try {
            Results results = results();
            if (badRow != null) {
                throw badRow;
            }
            return results;
        } catch (IllegalArgumentException e) {
            throw new ResultFileException(name, 1, String.valueOf(e.getMessage()));
        }
    }

    private void scan(JsonParser parser) throws IOException {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new ResultFileException(name, 1, "not a result file, which is one JSON object");
        }
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String field = parser.currentName();
            if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("results")) {
                header.putArray(field);
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    addRow(parser.currentTokenLocation().getLineNr(), mapper.readTree(parser));
                }
            } else {
                header.set(field, mapper.readTree(parser));
            }
        }
        if (parser.nextToken() != null) {
            throw new ResultFileException(
                    name, parser.currentTokenLocation().getLineNr(), "more follows the result; keep one run a file");
        }
    }

    private Results results() {
        if (!header.has("format")) {
            throw new IllegalArgumentException("not a result file: it has no \"format\"");
        }
        if (count(header, "format") != ResultJson.FORMAT) {
            throw new IllegalArgumentException(
                    "this is format " + header.get("format") + ", and this version of jshmem reads only format 1");
        }
        if (!header.path("results").isArray()) {
            throw new IllegalArgumentException("not a result file: it has no \"results\" array");
        }
        String implementation = text(header, "implementation");
        String transport = text(header, "transport");
        int pes = Math.clamp(count(header, "pes"), 0, Integer.MAX_VALUE);
        Map<String, String> environment = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> fact : header.path("environment").properties()) {
            JsonNode value = fact.getValue();
            environment.put(fact.getKey(), value.isValueNode() ? value.asText() : value.toString());
        }
        List<Skipped> skipped = new ArrayList<>();
        for (JsonNode node : header.path("skipped")) {
            skipped.add(new Skipped(
                    keyword(node, "category"),
                    keyword(node, "routine"),
                    keyword(node, "method"),
                    text(node, "reason")));
        }
        LinkMap links = header.hasNonNull("links") ? links(header.get("links")) : null;
        return new Results(implementation, pes, transport, environment, rows, skipped, links);
    }

    private static LinkMap links(JsonNode node) {
        return new LinkMap(
                node.path("hosts").valueStream().map(JsonNode::asText).toList(),
                table(node.path("latency_ns")),
                table(node.path("mb_per_s")));
    }

    private static List<List<Double>> table(JsonNode node) {
        return node.valueStream()
                .map(row -> row.valueStream()
                        .map(value -> value.isNumber() ? value.asDouble() : Double.NaN)
                        .toList())
                .toList();
    }

    private void addRow(int line, JsonNode node) {
        try {
            rows.add(row(node));
        } catch (IllegalArgumentException e) {
            badRow = badRow != null ? badRow : new ResultFileException(name, line, String.valueOf(e.getMessage()));
        }
    }

    private ResultRow row(JsonNode node) {
        for (String required : List.of("routine", "method", "bytes", "mean_ns")) {
            if (!node.hasNonNull(required)) {
                throw new IllegalArgumentException("this row has no \"" + required + "\"");
            }
        }
        ResultRow.Spread spread = null;
        if (node.hasNonNull("max_ns")) {
            spread = new ResultRow.Spread(optional(node, "p50_ns"), optional(node, "p99_ns"), number(node, "max_ns"));
        }
        ResultRow.Interval interval = null;
        if (node.hasNonNull("low_ns") && node.hasNonNull("high_ns")) {
            interval = new ResultRow.Interval(number(node, "low_ns"), number(node, "high_ns"));
        }
        List<Percentile> percentiles = new ArrayList<>();
        for (JsonNode point : node.path("percentiles")) {
            if (!point.path(0).isNumber() || !point.path(1).isNumber()) {
                throw new IllegalArgumentException("a percentile must be [percent, nanoseconds], not " + point);
            }
            percentiles.add(new Percentile(point.get(0).asDouble(), point.get(1).asDouble()));
        }
        Map<String, Double> figures = new LinkedHashMap<>();
        JsonNode named = node.path("figures");
        named.fieldNames().forEachRemaining(figure -> figures.put(figure, number(named, figure)));
        return new ResultRow(
                keyword(node, "category"),
                keyword(node, "routine"),
                keyword(node, "type"),
                keyword(node, "method"),
                count(node, "bytes"),
                count(node, "stride"),
                count(node, "batch"),
                count(node, "samples"),
                number(node, "mean_ns"),
                spread,
                percentiles,
                figures,
                text(node, "note"),
                interval);
    }

    private static double optional(JsonNode parent, String field) {
        return parent.hasNonNull(field) ? number(parent, field) : Double.NaN;
    }

    /** Rows are paired by these names, so stray spaces and capitals must not keep them apart. */
    private String keyword(JsonNode parent, String field) {
        return keywords.computeIfAbsent(
                text(parent, field), word -> word.strip().toLowerCase(Locale.ROOT));
    }

    private static String text(JsonNode parent, String field) {
        JsonNode value = parent.path(field);
        if (value.isContainerNode()) {
            throw new IllegalArgumentException("\"" + field + "\" must be text, not " + value);
        }
        return value.isNull() ? "" : value.asText();
    }

    private static double number(JsonNode parent, String field) {
        JsonNode value = parent.path(field);
        if (!value.isNumber()) {
            throw new IllegalArgumentException("\"" + field + "\" must be a number, not " + value);
        }
        return value.asDouble();
    }

    private static long count(JsonNode parent, String field) {
        if (!parent.hasNonNull(field)) {
            return 0;
        }
        JsonNode value = parent.get(field);
        if (!value.canConvertToExactIntegral() || !value.canConvertToLong()) {
            throw new IllegalArgumentException("\"" + field + "\" must be a whole number, not " + value);
        }
        return value.asLong();
    }
}
