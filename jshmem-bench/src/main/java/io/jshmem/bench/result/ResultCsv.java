package io.jshmem.bench.result;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Writes the measured rows of a run as CSV, with the field names of the result file as its header. */
public final class ResultCsv {
    private static final String HEADER =
            "category,routine,type,method,bytes,batch,samples,mean_ns,p50_ns,p99_ns,max_ns,calls_per_s,mb_per_s,"
                    + "stride,implementation,pes,transport,figures,note,low_ns,high_ns";

    private ResultCsv() {}

    /** Writes {@code results} to {@code file}, replacing what it held. */
    public static void write(Results results, Path file) throws IOException {
        JsonMapper mapper = ResultJson.writingMapper();
        CsvTable.write(file, HEADER, results.rows().stream().map(row -> fields(mapper, results, row)));
    }

    private static ObjectNode fields(JsonMapper mapper, Results results, ResultRow row) {
        String figures = row.figures().entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
        return mapper.<ObjectNode>valueToTree(row)
                .put("batch", row.batch())
                .put("samples", row.samples())
                .put("calls_per_s", row.callsPerSecond())
                .put("mb_per_s", row.movesData() ? row.megabytesPerSecond() : null)
                .put("implementation", results.implementation())
                .put("pes", results.pes())
                .put("transport", results.transport())
                .put("figures", figures);
    }
}
