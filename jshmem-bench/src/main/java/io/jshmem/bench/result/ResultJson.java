package io.jshmem.bench.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes and reads the result file, format 1. A field that is not known is left out. */
public final class ResultJson {
    static final int FORMAT = 1;

    private record Document(int format, @JsonUnwrapped Results run) {}

    private ResultJson() {}

    static JsonMapper writingMapper() {
        return JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
                .build();
    }

    /** Writes {@code results} to {@code file}, replacing what it held. */
    public static void write(Results results, Path file) throws IOException {
        Document document = new Document(FORMAT, results);
        Files.writeString(file, writingMapper().writerWithDefaultPrettyPrinter().writeValueAsString(document) + "\n");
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
