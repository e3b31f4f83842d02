package io.jshmem.bench.result;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the measured rows of a run as CSV, with the field names of the result file as its header. */
public final class ResultCsv {
    private static final List<String> HEADER = List.of(
            ("category,routine,type,method,bytes,batch,samples,mean_ns,p50_ns,p99_ns,max_ns,calls_per_s,mb_per_s,"
                            + "stride,implementation,pes,transport,figures,note,low_ns,high_ns")
                    .split(","));

    private ResultCsv() {}

    /** Writes {@code results} to {@code file}, replacing what it held. */
    public static void write(Results results, Path file) throws IOException {
        try (CsvTable table = new CsvTable(file)) {
            table.add(HEADER);
            for (ResultRow row : results.rows()) {
                ResultRow.Spread spread = row.spread();
                String figures = row.figures().entrySet().stream()
                        .map(figure -> figure.getKey() + "=" + figure.getValue())
                        .collect(Collectors.joining(" "));
                table.add(Arrays.asList(
                        row.category(),
                        row.routine(),
                        row.type(),
                        row.method(),
                        row.bytes(),
                        row.batch(),
                        row.samples(),
                        row.meanNs(),
                        spread == null ? null : spread.p50Ns(),
                        spread == null ? null : spread.p99Ns(),
                        spread == null ? null : spread.maxNs(),
                        row.callsPerSecond(),
                        row.movesData() ? row.megabytesPerSecond() : null,
                        row.stride() == 0 ? null : row.stride(),
                        results.implementation(),
                        results.pes(),
                        results.transport(),
                        figures,
                        row.note(),
                        row.interval() == null ? null : row.lowNs(),
                        row.interval() == null ? null : row.highNs()));
            }
        }
    }
}
