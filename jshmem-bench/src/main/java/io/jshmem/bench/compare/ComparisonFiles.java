package io.jshmem.bench.compare;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jshmem.bench.result.CsvTable;
import io.jshmem.bench.result.ResultRow;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Writes a comparison for other programs: every row, paired or not, with times in nanoseconds. */
final class ComparisonFiles {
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
            ResultRow first = line.first();
            ObjectNode entry = (line.paired() ? paired : unpaired)
                    .addObject()
                    .put("category", first.category())
                    .put("routine", first.routine())
                    .put("method", first.method())
                    .put("bytes", first.bytes());
            ArrayNode values = entry.putArray("values");
            for (int source = 0; source < comparison.sources().size(); source++) {
                ResultRow row = line.cell(source);
                if (row != null) {
                    describe(comparison.sources().get(source).label(), row, line.ratio(source), values.addObject());
                }
            }
        }
        comparison.warnings().forEach(root.putArray("warnings")::add);
        Files.writeString(file, root.toPrettyString() + "\n");
    }

    private static void describe(String label, ResultRow row, OptionalDouble ratio, ObjectNode value) {
        value.put("label", label).put("type", row.type());
        if (row.stride() != 0) {
            value.put("stride", row.stride());
        }
        if (row.meanNs() == 0) {
            value.putNull("mean_ns").put("below_clock", true);
        } else {
            value.put("mean_ns", row.meanNs());
        }
        ResultRow.Spread spread = row.spread();
        if (spread != null) {
            value.put("batch", row.batch());
            Optional.ofNullable(spread.p50Ns()).ifPresent(ns -> value.put("p50_ns", ns));
            Optional.ofNullable(spread.p99Ns()).ifPresent(ns -> value.put("p99_ns", ns));
            value.put("max_ns", spread.maxNs());
        }
        if (row.interval() != null) {
            value.put("low_ns", row.lowNs()).put("high_ns", row.highNs());
        }
        ratio.ifPresent(known -> value.put("ratio", known));
        if (!row.note().isEmpty()) {
            value.put("note", row.note());
        }
    }

    static void writeCsv(Comparison comparison, Path file) throws IOException {
        try (CsvTable table = new CsvTable(file)) {
            table.add(List.of(
                    "category,routine,type,method,bytes,stride,label,paired,mean_ns,ratio,batch,p50_ns,p99_ns,max_ns,note"
                            .split(",")));
            for (ComparisonRow line : comparison.lines()) {
                for (int source = 0; source < comparison.sources().size(); source++) {
                    ResultRow row = line.cell(source);
                    if (row == null) {
                        continue;
                    }
                    ResultRow.Spread spread = row.spread();
                    OptionalDouble ratio = line.ratio(source);
                    table.add(Arrays.asList(
                            row.category(),
                            row.routine(),
                            row.type(),
                            row.method(),
                            row.bytes(),
                            row.stride() == 0 ? null : row.stride(),
                            comparison.sources().get(source).label(),
                            line.paired(),
                            row.meanNs() == 0 ? null : row.meanNs(),
                            ratio.isPresent() ? ratio.getAsDouble() : null,
                            row.batch() == 0 ? null : row.batch(),
                            spread == null ? null : spread.p50Ns(),
                            spread == null ? null : spread.p99Ns(),
                            spread == null ? null : spread.maxNs(),
                            row.meanNs() == 0 ? "below the clock" : row.note()));
                }
            }
        }
    }
}
