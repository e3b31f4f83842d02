package io.jshmem.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.bench.result.ResultCsv;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvInputTest {
    private String csv = "";

    @BeforeEach
    void write(@TempDir Path directory) throws IOException {
        ResultCsv.write(Samples.RUN, directory.resolve("run.csv"));
        csv = Files.readString(directory.resolve("run.csv"));
    }

    private static List<Results> read(String text) throws IOException {
        List<Results> runs = new ArrayList<>();
        InputFile.read("f", new StringReader(text), _ -> {}, runs::add);
        return runs;
    }

    @Test
    void theBenchmarksCsvReadsBackHoweverItWasSaved() throws IOException {
        List<UnaryOperator<String>> changes = List.of(
                text -> text,
                text -> text.replace("\r\n", "\n").strip(),
                text -> text.replace(',', ';'),
                text -> text.replace(',', '\t'),
                text -> text.replace(",", ", "),
                text -> "Tuesday's run,,\r\n\r\n" + text.replace("\r\n", "\r\n,,,\r\n"),
                text -> text.replace("mean_ns", "Mean NS").replace("latency", "Latency"));
        for (UnaryOperator<String> change : changes) {
            assertThat(read(change.apply(csv))).containsExactly(Samples.RUN);
        }
        assertThat(read(csv + csv)).containsExactly(Samples.RUN, Samples.RUN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ,250.5,    | ,"250,5",     | f:3: "mean_ns" must be a number such as 1234.5
            ,250.5,    | ,250,5,       | f:3: this row has 22 cells where its header has 21
            ,250.5,    | ,,            | f:3: this row has no "mean_ns"
            ,250.5,    | ,"250.5,      | f:3: a quoted cell does not end
            ,8192,     | ,8.192,       | f:3: "bytes" must be a whole number
            ,bytes,    | ,size,        | f:1: this CSV has no column "bytes"
            ,p50_ns,   | ,mean_ns,     | f:1: this CSV has two columns "mean_ns"
            ,pes,      | ,label,paired | f:1: this is the CSV of a comparison
            """)
    void aFaultIsReportedWithItsLine(String good, String bad, String message) {
        assertThatThrownBy(() -> read(csv.replace(good, bad.replace("paired", "paired,"))))
                .hasMessageStartingWith(message);
    }
}
