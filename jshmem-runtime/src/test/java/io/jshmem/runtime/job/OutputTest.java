package io.jshmem.runtime.job;

import static io.jshmem.runtime.job.Output.Stream.ERR;
import static io.jshmem.runtime.job.Output.Stream.OUT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutputTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    private static List<String> pump(boolean prompt, String... reads) {
        List<InputStream> parts = Stream.of(reads)
                .<InputStream>map(text -> new ByteArrayInputStream(bytes(text)))
                .toList();
        List<String> delivered = Collections.synchronizedList(new ArrayList<>());
        InputStream source = new SequenceInputStream(Collections.enumeration(parts));
        new LinePump(source, prompt, text -> delivered.add(new String(text, ISO_8859_1))).drain();
        return delivered;
    }

    @Test
    void linesArePassedOnWholeAndUndecoded() {
        assertThat(pump(false, "a", "b\nc\u00ff", "d\ne")).containsExactly("ab\n", "c\u00ffd\n", "e");
    }

    @Test
    void aPromptDoesNotWaitForItsLineEnd() {
        assertThat(pump(true, "name? ", "ok\n")).containsExactly("name? ", "ok\n");
    }

    @Test
    void aLineBeyondTheLimitIsPassedOnInPieces() {
        assertThat(pump(false, "x".repeat((1 << 20) + 5) + "\n"))
                .map(String::length)
                .containsExactly(1 << 20, 6);
    }

    @Test
    void noLineHoldsTwoPesTextAndEachHasOneTag() throws IOException {
        Output merged = new MergedOutput(out, err, true);
        merged.write(0, OUT, bytes("a\nb"));
        merged.write(0, OUT, bytes("c"));
        merged.write(1, OUT, bytes("d\n\n"));

        assertThat(out.toString(ISO_8859_1)).isEqualTo("[PE 0] a\n[PE 0] bc\n[PE 1] d\n[PE 1] \n");
    }

    @Test
    void onlyTheTraceOfAnEchoedFailureIsHidden() throws IOException {
        EndingFilter filter = new EndingFilter(new MergedOutput(out, err, false));
        filter.blame(1);
        filter.expectEchoes();
        String own = "Exception in thread \"main\" java.lang.Error: mine\n\tat B.b\n";

        filter.write(
                0, ERR, bytes("before\nException in thread \"main\" io.jshmem.JobAbortedException: x\n\tat A.a\n"));
        filter.write(0, ERR, bytes("\tat A.main\nafter\n" + own));

        assertThat(err.toString(ISO_8859_1)).isEqualTo("before\nafter\n" + own);
    }
}
