package io.jshmem.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.bench.result.ResultRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;

/** The text of {@code --hlog}: one tagged interval per row. It is kept in memory so that no row waits for a disk. */
final class SampleLog {
    private static final double PICOSECONDS_IN_A_NANOSECOND = 1000;

    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private final HistogramLogWriter writer = new HistogramLogWriter(new PrintStream(text, true, UTF_8));
    private final long startMs = System.currentTimeMillis();
    private double lastSeconds;

    void add(ResultRow row, Histogram picoseconds) {
        if (text.size() == 0) {
            writer.outputLogFormatVersion();
            writer.outputComment(
                    "Tags are routine/type/method/bytes. Values are picoseconds per call; Interval_Max is ns.");
            writer.outputComment("Where a row's batch is above 1, each value is the mean of a batch.");
            writer.outputStartTime(startMs);
            writer.outputLegend();
        }
        String tag = row.routine() + "/" + row.type() + "/" + row.method() + "/" + row.bytes();
        picoseconds.setTag(tag.replaceAll("[,\\s]", "_"));
        double seconds = (System.currentTimeMillis() - startMs) / 1000.0;
        writer.outputIntervalHistogram(lastSeconds, seconds, picoseconds, PICOSECONDS_IN_A_NANOSECOND);
        lastSeconds = seconds;
    }

    void write(Path file) throws IOException {
        Files.write(file, text.toByteArray());
    }
}
