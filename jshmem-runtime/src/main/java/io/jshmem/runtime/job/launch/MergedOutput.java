package io.jshmem.runtime.job.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes all PEs' output to two streams, so that no line holds the text of two PEs. */
public final class MergedOutput implements OutputSink {
    private static final int NOBODY = -2;

    private final OutputStream out;
    private final OutputStream err;
    private final boolean tagged;
    private final int[] unfinishedLineOwner = {NOBODY, NOBODY};

    /**
     * With {@code tagged}, each line starts with its PE's number. Soon after the job's {@code timeout}, output to a
     * stream that nobody reads is discarded.
     */
    public MergedOutput(OutputStream out, OutputStream err, boolean tagged, Optional<Duration> timeout) {
        this.out = timeout.isPresent() ? new DeadlineOutputStream(out, timeout.get()) : out;
        this.err = timeout.isPresent() ? new DeadlineOutputStream(err, timeout.get()) : err;
        this.tagged = tagged;
    }

    /** One lock guards both streams, because they are often the same pipe, on which only short writes are atomic. */
    @Override
    public synchronized void write(int pe, Stream stream, byte[] text) throws IOException {
        OutputStream target = stream == Stream.OUT ? out : err;
        boolean continues = unfinishedLineOwner[stream.ordinal()] == pe;
        if (!continues) {
            finishLine(stream);
        }
        target.write(tagged && pe != LAUNCHER ? tag(pe, text, continues) : text);
        target.flush();
        unfinishedLineOwner[stream.ordinal()] = text[text.length - 1] == '\n' ? NOBODY : pe;
    }

    /** Ends the stream's last line, if a PE left it unfinished. */
    private void finishLine(Stream stream) throws IOException {
        if (unfinishedLineOwner[stream.ordinal()] != NOBODY) {
            (stream == Stream.OUT ? out : err).write('\n');
            unfinishedLineOwner[stream.ordinal()] = NOBODY;
        }
    }

    private static byte[] tag(int pe, byte[] text, boolean continues) {
        byte[] tag = ("[PE " + pe + "] ").getBytes(US_ASCII);
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        int start = 0;
        for (int end = 1; end <= text.length; end++) {
            if (end == text.length || text[end - 1] == '\n') {
                if (start > 0 || !continues) {
                    lines.writeBytes(tag);
                }
                lines.write(text, start, end - start);
                start = end;
            }
        }
        return lines.toByteArray();
    }
}
