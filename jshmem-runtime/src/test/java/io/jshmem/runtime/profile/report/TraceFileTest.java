package io.jshmem.runtime.profile.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.profile.Probes;
import io.jshmem.runtime.profile.TraceBatch;
import io.jshmem.runtime.profile.TraceBatch.Category;
import io.jshmem.runtime.profile.TraceBatch.ClockOffset;
import io.jshmem.runtime.profile.TraceBatch.Event;
import io.jshmem.runtime.profile.TraceBatch.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceFileTest {
    private static final Event WAIT = new Event(Category.WAIT, "barrier", 1, "main", 0, 1000, Probes.NO_PE, 0);

    /** Without a launcher the writer is PE 0, which a batch system kills with the others. */
    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aFileThatIsNeverClosedShowsWhatThePesWereIn(int nPes, @TempDir Path folder) throws IOException {
        TraceFile trace = new TraceFile(folder.resolve("trace.json"));

        sendFromAll(trace, nPes, List.of(), List.of(WAIT));
        sendFromAll(trace, nPes, List.of(), List.of(WAIT));
        assertThat(Files.readAllLines(trace.path))
                .filteredOn(line -> line.contains("\"unfinished\":true"))
                .hasSize(nPes);

        sendFromAll(trace, nPes, List.of(WAIT), List.of());
        trace.close();
        assertThat(Files.readAllLines(trace.path))
                .noneMatch(line -> line.contains("unfinished"))
                .endsWith("],\"otherData\":{\"droppedEvents\":0,\"longestDroppedNs\":0}}")
                .filteredOn(line -> line.contains("wait in barrier") || line.contains("thread_name"))
                .hasSize(2 * nPes);
        assertThat(trace.describe()).contains("wrote " + nPes + " events");
    }

    private static void sendFromAll(TraceFile trace, int nPes, List<Event> events, List<Event> unfinished)
            throws IOException {
        for (int pe = 0; pe < nPes; pe++) {
            trace.add(pe, new TraceBatch(new Source("", "a", "a"), new ClockOffset(0, 0, 0), events, unfinished, 0, 0));
        }
    }
}
