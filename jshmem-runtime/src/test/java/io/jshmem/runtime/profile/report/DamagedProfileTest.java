package io.jshmem.runtime.profile.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.profile.PeStatistics;
import io.jshmem.runtime.profile.PeStatistics.Calls;
import io.jshmem.runtime.profile.PeStatistics.RegionTimes;
import io.jshmem.runtime.profile.PeStatistics.Site;
import io.jshmem.runtime.profile.PeStatistics.Times;
import io.jshmem.runtime.profile.PeStatistics.Traffic;
import io.jshmem.runtime.profile.ProfileMessage;
import io.jshmem.runtime.profile.TraceBatch;
import io.jshmem.runtime.profile.TraceBatch.Category;
import io.jshmem.runtime.profile.TraceBatch.ClockOffset;
import io.jshmem.runtime.profile.TraceBatch.Event;
import io.jshmem.runtime.profile.TraceBatch.Source;
import io.jshmem.spi.CallKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Collects damaged messages. {@code -Dfuzz.rounds} and {@code -Dfuzz.seed} make it a longer search. */
class DamagedProfileTest {
    private static final int N_PES = 3;
    private static final long SECOND = 1_000_000_000;
    private static final long[] EXTREMES = {0, 1, -1, N_PES, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};

    @Test
    void aDamagedMessageIsTakenOrRefusedInOurOwnWords(@TempDir Path folder) throws IOException {
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        for (int round = 0; round < Integer.getInteger("fuzz.rounds", 200); round++) {
            ProfileCollector collector = new ProfileCollector(N_PES, folder);
            // A damaged name then opens no other file.
            collector.openTrace("trace.json");
            int damagedPe = random.nextInt(N_PES);
            try {
                for (int pe = 0; pe < N_PES; pe++) {
                    byte[] bytes = (round % 2 == 0 ? statistics(pe) : batch(pe)).encode();
                    collector.accept(pe, ProfileMessage.decode(pe == damagedPe ? damage(bytes, random) : bytes));
                }
            } catch (IOException refusal) {
                assertThat(refusal).as("round " + round).hasMessageContaining("install the same build");
            } finally {
                assertThat(collector.close()).hasSizeLessThan(10_000);
            }
        }
    }

    /** Gives rise to every finding. */
    private static ProfileMessage statistics(int pe) {
        long waitedNs = pe == 0 ? 0 : 8 * SECOND;
        return new PeStatistics(
                new Times(10 * SECOND, 0, waitedNs, 0, 0, 5, 7),
                List.of(new Calls(CallKind.GET, 5000, 40_000, 0, waitedNs)),
                List.of(new Traffic(CallKind.GET, 0, 5000, 40_000), new Traffic(CallKind.REDUCE, -1, 1, 8)),
                List.of(new RegionTimes("solve", 1, 9 * SECOND, 0, waitedNs)),
                List.of(new Site("Array.get at Main.lambda$main$0(Main.java:7)", CallKind.GET, 5000, waitedNs)),
                1,
                "8 by TCP");
    }

    /** The PEs share a clock that drifts. */
    private static ProfileMessage batch(int pe) {
        long nowNs = (pe + 1) * SECOND;
        return new TraceBatch(
                new Source("trace.json", "host", "clock"),
                new ClockOffset(nowNs, nowNs / 100, nowNs / 100 + 1000),
                List.of(
                        new Event(Category.NETWORK, "get", 1, "main", nowNs - 90, nowNs - 80, 0, 0),
                        new Event(Category.COLLECTIVE, "reduce", 2, "", nowNs - 70, nowNs - 60, -1, 8)),
                List.of(new Event(Category.REGION, "solve", 1, "main", 0, nowNs, -1, 0)),
                pe,
                100);
    }

    private static byte[] damage(byte[] whole, Random random) {
        byte[] bytes = whole;
        for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length > Long.BYTES; edits--) {
            int at = random.nextInt(bytes.length - Long.BYTES);
            long extreme = EXTREMES[random.nextInt(EXTREMES.length)];
            switch (random.nextInt(8)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at);
                case 1 -> System.arraycopy(bytes, at + 1, bytes, at, bytes.length - at - 1);
                case 2 -> ByteBuffer.wrap(bytes).putLong(at, extreme);
                case 3 -> ByteBuffer.wrap(bytes).putInt(at, (int) extreme);
                default -> bytes[at] = (byte) random.nextInt();
            }
        }
        return bytes;
    }
}
