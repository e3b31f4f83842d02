package io.jshmem.bench.result;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes and reads the result file, format 1. A field that is not known is left out. */
public final class ResultJson {
    static final int FORMAT = 1;

    private record Document(int format, @JsonUnwrapped Results run) {}

    /** How a {@link ResultRow} is written: as one flat object, without the fields that are not known. */
    @JsonPropertyOrder({
        "category",
        "routine",
        "type",
        "method",
        "bytes",
        "stride",
        "batch",
        "samples",
        "mean_ns",
        "interval"
    })
    @JsonIgnoreProperties("noisy")
    interface RowFormat {
        @JsonInclude(NON_DEFAULT)
        long stride();

        @JsonInclude(NON_DEFAULT)
        long batch();

        @JsonInclude(NON_DEFAULT)
        long samples();

        @JsonUnwrapped
        ResultRow.Interval interval();

        @JsonUnwrapped
        ResultRow.Spread spread();

        @JsonInclude(NON_EMPTY)
        List<Percentile> percentiles();

        @JsonInclude(NON_EMPTY)
        Map<String, Double> figures();

        @JsonInclude(NON_EMPTY)
        String note();
    }

    private ResultJson() {}

    /** Writes {@code results} to {@code file}, replacing what it held. */
    public static void write(Results results, Path file) throws IOException {
        JsonMapper mapper = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
                .addMixIn(ResultRow.class, RowFormat.class)
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        try (Writer out = Files.newBufferedWriter(file)) {
            mapper.writerWithDefaultPrettyPrinter().writeValue(out, new Document(FORMAT, results));
            out.write('\n');
        }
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
}
