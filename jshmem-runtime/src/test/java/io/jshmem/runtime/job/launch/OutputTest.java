package io.jshmem.runtime.job.launch;

import static io.jshmem.runtime.job.launch.OutputSink.Stream.ERR;
import static io.jshmem.runtime.job.launch.OutputSink.Stream.OUT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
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
        new OutputLinePump(source, prompt, text -> delivered.add(new String(text, ISO_8859_1))).drain();
        return delivered;
    }

    @Test
    void linesArePassedOnWholeAndUndecoded() {
        assertThat(pump(false, "a", "b\nc\u00ff", "d\ne")).containsExactly("ab\n", "c\u00ffd\n", "e");
    }

    @Test
    void anUnfinishedLineIsPassedOnOnceThoughAChildKeepsThePipeOpen() throws IOException {
        List<String> delivered = Collections.synchronizedList(new ArrayList<>());
        Pipe pipe = Pipe.open();
        OutputLinePump pump = new OutputLinePump(
                Channels.newInputStream(pipe.source()), false, text -> delivered.add(new String(text, ISO_8859_1)));
        try (OutputStream writer = Channels.newOutputStream(pipe.sink())) {
            writer.write(bytes("a\nb"));
            pump.drain();
            assertThat(delivered).containsExactly("a\n", "b");
            writer.write(bytes("c\nd"));
        }
        pump.drain();
        assertThat(delivered).containsExactly("a\n", "b", "c\n", "d");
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
        OutputSink merged = new MergedOutput(out, err, true, Optional.empty());
        merged.write(0, OUT, bytes("a\nb"));
        merged.write(0, OUT, bytes("c"));
        merged.write(1, OUT, bytes("d\n\n"));

        assertThat(out.toString(ISO_8859_1)).isEqualTo("[PE 0] a\n[PE 0] bc\n[PE 1] d\n[PE 1] \n");
    }

    @Test
    void equalStacksAreGivenOnceAndASilentPeIsNamed() throws IOException {
        ShutdownOutputFilter filter = new ShutdownOutputFilter(new MergedOutput(out, err, true, Optional.empty()));
        filter.expectDumps();
        BitSet asked = new BitSet();
        asked.set(0, 64);
        for (int pe = 0; pe < 63; pe++) {
            filter.write(
                    pe, OUT, bytes("Full thread dump OpenJDK\n\n\"main\" #3 [" + pe + "] prio=5 cpu=" + pe + "\n"));
        }
        for (int pe = 0; pe < 63; pe++) {
            String waits = """
                    \tat java.lang.Thread.yield(Thread.java:%d)
                    \t- parking to wait for  <0x00%<d> (a Thing)
                    \tat io.jshmem.runtime.core.Backoff.idle(Backoff.java:%<d)
                    \tat io.jshmem.Shmem.barrierAll(Shmem.java:1)
                    \tat App.step(App.java:2)
                    \t- locked <0x00%<d> (a App)
                    \tat io.jshmem.Shmem.run(Shmem.java:3)

                    "Finalizer" #4 [9] daemon prio=8
                    \tat java.lang.Object.wait0(Native Method)
                    """.formatted(pe);
            filter.write(pe, OUT, bytes(pe == 7 ? "\tat App.sum(App.java:9)\n" : waits));
        }
        filter.finish(asked, "");

        assertThat(out.size()).isZero();
        assertThat(err.toString(ISO_8859_1)).isEqualTo("""
                PEs 0-6, 8-62, thread "main":
                \tat io.jshmem.Shmem.barrierAll(Shmem.java:1)
                \tat App.step(App.java:2)
                \t- locked (a App)
                \tat io.jshmem.Shmem.run(Shmem.java:3)
                PE 7, thread "main":
                \tat App.sum(App.java:9)
                PE 63 gave no stack: stopped by a signal or a debugger, or out of reach
                """);
    }

    @Test
    void tracesWithEqualFramesAreGivenOnceWithEveryMessage() throws IOException {
        ShutdownOutputFilter filter = new ShutdownOutputFilter(new MergedOutput(out, err, false, Optional.empty()));
        filter.hideSecondaryTraces();
        for (int pe = 0; pe < 5; pe++) {
            filter.write(pe, ERR, bytes("Exception in thread \"main\" "));
        }
        for (int pe = 0; pe < 5; pe++) {
            String frame = pe == 4 ? "\tat B.b\n" : "\tat A.a\n";
            filter.write(pe, ERR, bytes("E: PE " + pe + " failed: no\nfile " + pe / 3 + "\n" + frame));
        }
        filter.finish(new BitSet(), "");

        assertThat(err.toString(ISO_8859_1)).isEqualTo("""
                PEs 0-3 failed with the same stack trace. On PE 0:
                Exception in thread "main" E: PE 0 failed: no
                file 0
                \tat A.a
                On PE 3: Exception in thread "main" E: no
                  file 1
                Exception in thread "main" E: PE 4 failed: no
                file 1
                \tat B.b
                """);
    }

    @Test
    void aTraceIsNotWithheldWhileTheJobGoesOn() throws Exception {
        BlockingQueue<String> printed = new LinkedBlockingQueue<>();
        OutputSink filter = new ShutdownOutputFilter((_, _, text) -> printed.add(new String(text, ISO_8859_1)));
        String ofWorker = "Exception in thread \"worker\" E\n\tat A.a\n";
        String ofMain = ofWorker.replace("worker", "main");

        filter.write(0, ERR, bytes(ofWorker));
        assertThat(printed.poll()).isEqualTo(ofWorker);
        filter.write(0, ERR, bytes(ofMain));
        assertThat(printed.take()).isEqualTo(ofMain);
    }

    @Test
    void onlyTheTraceOfAnEchoedFailureIsHidden() throws IOException {
        ShutdownOutputFilter filter = new ShutdownOutputFilter(new MergedOutput(out, err, false, Optional.empty()));
        filter.setFailedPe(1);
        filter.hideSecondaryTraces();
        String own = "Exception in thread \"main\" java.lang.Error: mine\n\tat B.b\n";

        filter.write(
                0,
                ERR,
                bytes("before\nException in thread \"main\" io.jshmem.JobAbortedException: x\n  PE 1: y\n\tat A.a\n"));
        filter.write(0, ERR, bytes("\tat A.main\nafter\n" + own));
        filter.finish(new BitSet(), "");

        assertThat(err.toString(ISO_8859_1)).isEqualTo("before\nafter\n" + own);
    }
}
