package io.jshmem.bench.result;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses a result file a row at a time, so that an error can be reported with its line. */
final class ResultJsonReader {
    private static final JsonSetter.Value EMPTY_IF_MISSING = JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL);

    private final JsonMapper mapper = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .withConfigOverride(String.class, type -> type.setSetterInfo(EMPTY_IF_MISSING))
            .withConfigOverride(List.class, type -> type.setSetterInfo(EMPTY_IF_MISSING))
            .withConfigOverride(Map.class, type -> type.setSetterInfo(EMPTY_IF_MISSING))
            .build();
    private final ObjectNode header = mapper.createObjectNode();
    private final List<ResultRow> rows = new ArrayList<>();

    /** Interns the few distinct names of the rows, which would otherwise take most of the memory. */
    private final Map<String, String> keywords = new HashMap<>();

    private final String name;

    /** The error of the first invalid row. It is thrown last, since an error in the file as a whole is more useful. */
    private @Nullable ResultFileException badRow;

    ResultJsonReader(String name) {
        this.name = name;
    }

    Results read(Reader text) throws IOException {
        try (JsonParser parser = mapper.createParser(text)) {
            try {
                scan(parser);
            } catch (JsonProcessingException e) {
                boolean atEnd = parser.releaseBuffered(Writer.nullWriter()) == 0 && text.read() < 0;
                String cause = JsonFaults.describe(e.getOriginalMessage(), atEnd);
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
                    name,
                    parser.currentTokenLocation().getLineNr(),
                    "more text follows the result; keep one run per file");
        }
    }

    private Results results() {
        if (header.has("comparison_format")) {
            throw new IllegalArgumentException("this is a comparison; give the files that were compared instead");
        }
        if (!header.has("format")) {
            throw new IllegalArgumentException("not a result file: it has no \"format\"");
        }
        if (!header.get("format").isNumber()) {
            throw new IllegalArgumentException("\"format\" must be a number, not " + header.get("format"));
        }
        if (header.get("format").doubleValue() != ResultJson.FORMAT) {
            throw new IllegalArgumentException(
                    "this is format " + header.get("format") + ", and this version of jshmem reads only format 1");
        }
        if (!header.path("results").isArray()) {
            throw new IllegalArgumentException("not a result file: it has no \"results\" array");
        }
        for (Map.Entry<String, JsonNode> entry : header.path("environment").properties()) {
            JsonNode value = entry.getValue();
            entry.setValue(TextNode.valueOf(value.isValueNode() ? value.asText() : value.toString()));
        }
        header.path("skipped").forEach(this::normalizeNames);
        return ResultMigration.migrate(bind(header, Results.class), rows);
    }

    private void addRow(int line, JsonNode node) {
        try {
            rows.add(row(node));
        } catch (IllegalArgumentException e) {
            badRow = badRow != null ? badRow : new ResultFileException(name, line, String.valueOf(e.getMessage()));
        }
    }

    /** Converts the fields of a row, or throws {@link IllegalArgumentException} with a message for the user. */
    ResultRow row(JsonNode node) {
        for (String required : List.of("routine", "method", "bytes", "mean_ns")) {
            if (!node.hasNonNull(required)) {
                throw new IllegalArgumentException("this row has no \"" + required + "\"");
            }
        }
        for (JsonNode point : node.path("percentiles")) {
            if (!point.path(0).isNumber() || !point.path(1).isNumber()) {
                throw new IllegalArgumentException("a percentile must be [percent, nanoseconds], not " + point);
            }
        }
        normalizeNames(node);
        return bind((ObjectNode) node, ResultRow.class);
    }

    /** Rows are paired by these names, so stray spaces and capitals must not keep them apart. */
    private void normalizeNames(JsonNode node) {
        for (String field : List.of("category", "routine", "type", "method")) {
            if (node instanceof ObjectNode object && node.path(field).isTextual()) {
                String text = node.get(field).asText();
                object.put(
                        field, keywords.computeIfAbsent(text, _ -> text.strip().toLowerCase(Locale.ROOT)));
            }
        }
    }

    /** Converts an object to a record, or throws {@link IllegalArgumentException} with a message for the user. */
    private <T> T bind(ObjectNode node, Class<T> type) {
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            // Other tools may write a whole number as 8.0 or 1e3.
            JsonNode value = field.getValue();
            if (value.isDouble() && value.canConvertToExactIntegral() && value.canConvertToLong()) {
                field.setValue(LongNode.valueOf(value.asLong()));
            }
        }
        try {
            return mapper.treeToValue(node, type);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(describe(e, node), e);
        }
    }

    private static String describe(JsonProcessingException failure, JsonNode root) {
        if (failure.getCause() instanceof IllegalArgumentException rejected) {
            return String.valueOf(rejected.getMessage());
        }
        if (!(failure instanceof JsonMappingException mapping)) {
            return failure.getOriginalMessage();
        }
        String field = "";
        JsonNode value = root;
        for (JsonMappingException.Reference step : mapping.getPath()) {
            field = step.getFieldName() == null ? field : step.getFieldName();
            value = step.getFieldName() == null ? value.path(step.getIndex()) : value.path(field);
        }
        Class<?> type = failure instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        String expected = switch (type == null ? "" : type.getSimpleName()) {
            case "int", "long" -> "must be a whole number, not ";
            case "double", "Double" -> "must be a number, not ";
            case "String" -> "must be text, not ";
            default -> "cannot be ";
        };
        return "\"" + field + "\" " + expected + value;
    }
}
