package io.jshmem.bench.compare;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jshmem.bench.result.CsvTable;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes a comparison for other programs: every row, paired or not, with times in nanoseconds. */
final class ComparisonFiles {
    private static final String CSV_HEADER =
            "category,routine,type,method,bytes,stride,label,paired,mean_ns,ratio,batch,p50_ns,p99_ns,max_ns,note,"
                    + "ratio_low,ratio_high,outcome";

    private ComparisonFiles() {}

    static void writeJson(Comparison comparison, Path file) throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        ObjectNode root = mapper.createObjectNode().put("comparison_format", 1);
        ArrayNode sources = root.putArray("sources");
        for (LabelledResults source : comparison.sources()) {
            Results results = source.results();
            sources.addObject()
                    .put("label", source.label())
                    .put("implementation", results.implementation())
                    .put("pes", results.pes() == 0 ? null : Integer.valueOf(results.pes()))
                    .put("transport", results.transport().isEmpty() ? null : results.transport())
                    .set("environment", mapper.valueToTree(results.environment()));
        }
        ArrayNode paired = root.putArray("paired");
        ArrayNode unpaired = root.putArray("unpaired");
        for (ComparisonRow line : comparison.lines()) {
            ObjectNode entry = name(line.first());
            ArrayNode values = entry.putArray("values");
            line.sources().forEach(source -> values.add(describe(comparison, line, source)));
            (line.paired() ? paired : unpaired).add(entry);
        }
        comparison.warnings().forEach(root.putArray("warnings")::add);
        Files.writeString(file, root.toPrettyString() + "\n");
    }

    private static ObjectNode describe(Comparison comparison, ComparisonRow line, int source) {
        ResultRow row = requireNonNull(line.cell(source));
        ResultRow.Spread spread = row.spread();
        Optional<Ratio> ratio = line.ratio(source);
        ObjectNode value = JsonNodeFactory.instance
                .objectNode()
                .put("label", comparison.sources().get(source).label())
                .put("type", row.type())
                .put("stride", row.stride() == 0 ? null : row.stride())
                .put("mean_ns", row.meanNs())
                .put("below_clock", row.meanNs() == 0 ? Boolean.TRUE : null)
                .put("batch", spread.maxNs() == null ? null : row.batch())
                .put("p50_ns", spread.p50Ns())
                .put("p99_ns", spread.p99Ns())
                .put("max_ns", spread.maxNs())
                .put("low_ns", spread.lowNs() == null ? null : Double.valueOf(row.lowNs()))
                .put("high_ns", spread.highNs() == null ? null : Double.valueOf(row.highNs()))
                .put("ratio", ratio.map(Ratio::value).orElse(null))
                .put("ratio_low", ratio.map(Ratio::low).orElse(null))
                .put("ratio_high", ratio.map(Ratio::high).orElse(null))
                .put(
                        "outcome",
                        ratio.map(one -> one.outcome().name().toLowerCase(Locale.ROOT))
                                .orElse(null))
                .put("note", row.note().isEmpty() ? null : row.note())
                .removeNulls();
        return row.meanNs() == 0 ? value.putNull("mean_ns") : value;
    }

    static void writeCsv(Comparison comparison, Path file) throws IOException {
        CsvTable.write(file, CSV_HEADER, comparison.lines().stream().flatMap(line -> csvLines(comparison, line)));
    }

    private static Stream<ObjectNode> csvLines(Comparison comparison, ComparisonRow line) {
        return line.sources().mapToObj(source -> {
            ResultRow row = requireNonNull(line.cell(source));
            return describe(comparison, line, source)
                    .put("paired", line.paired())
                    .put("batch", row.batch() == 0 ? null : row.batch())
                    .put("note", row.meanNs() == 0 ? "below the clock" : row.note())
                    .setAll(name(row));
        });
    }

    private static ObjectNode name(ResultRow row) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("category", row.category())
                .put("routine", row.routine())
                .put("method", row.method())
                .put("bytes", row.bytes());
    }
}
