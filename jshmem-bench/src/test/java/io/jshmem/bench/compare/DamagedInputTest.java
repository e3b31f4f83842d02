package io.jshmem.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.bench.Mutations;
import io.jshmem.bench.report.HtmlReport;
import io.jshmem.bench.result.LinkMap;
import io.jshmem.bench.result.ResultCsv;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.Results;
import io.jshmem.bench.result.Skipped;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares damaged files with whole ones. {@code -Dfuzz.rounds} and {@code -Dfuzz.seed} make it a longer search. */
class DamagedInputTest {
    @TempDir
    Path directory;

    @Test
    void aDamagedFileIsComparedOrRefusedInOurOwnWords() throws IOException {
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        List<String> texts = texts();
        Path damaged = directory.resolve("damaged");
        for (int round = 0; round < Integer.getInteger("fuzz.rounds", 120); round++) {
            String text = texts.get(round % texts.size());
            Path whole = Files.writeString(directory.resolve("whole"), text);
            String changed = Mutations.of(text, random);
            Files.write(damaged, changed.getBytes(StandardCharsets.UTF_8));
            List<Path> files = random.nextBoolean() ? List.of(damaged, whole) : List.of(whole, damaged);
            String output = "--" + List.of("json", "csv", "json", "csv", "html").get(random.nextInt(5)) + "="
                    + directory.resolve("out");
            String[] args = {files.getFirst().toString(), files.getLast().toString(), output, "--unpaired"};
            StringWriter errors = new StringWriter();

            int status = CompareCommand.run(args, HtmlReport::write, Writer.nullWriter(), new PrintWriter(errors));

            if (status != 0) {
                assertThat(errors.toString().lines().toList().getLast())
                        .as("%s%n%s", errors, changed)
                        .matches("jshmemrun compare: \\S+damaged:\\d+: .{10,400}")
                        .doesNotContainPattern("Exception|jackson|java\\.|`|\\(code \\d");
            }
        }
    }

    private List<String> texts() throws IOException {
        List<List<Double>> table = List.of(List.of(0.0, 9.0, 1.0), List.of(9.0, 0.0, 1.0), List.of(9.0, 9.0, 0.0));
        Results run = new Results(
                "jshmem 0.1.0",
                2,
                "udp",
                Map.of("hosts", "a (1 PE), b (1 PE)"),
                Samples.RUN.rows(),
                List.of(new Skipped("locking", "shmem_set_lock", "contended", "needs 2 PEs")),
                new LinkMap(List.of("a", "b", "c"), table, table));
        ResultJson.write(run, directory.resolve("json"));
        ResultCsv.write(run, directory.resolve("csv"));
        String json = Files.readString(directory.resolve("json")).replaceAll(" +", " ");
        return List.of(
                json,
                json,
                Files.readString(directory.resolve("csv")),
                Samples.OSU_PUT + Samples.OSU_ATOMICS + Samples.OSU_BARRIER,
                Samples.SHMEMBENCH_PUT.replaceAll("(?m)^", "[1,0]<stdout>:"));
    }
}
