package io.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.job.launch.CpuBinding;
import io.jshmem.runtime.job.launch.JvmOptions;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.settings.BuildId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LaunchSpecTest {
    private static final LaunchSpec SPEC = new LaunchSpec(
            "secret",
            List.of("10.0.0.1"),
            7,
            1500,
            1,
            "far",
            4,
            List.of(2, 3),
            List.of("/a"),
            new PathMapping("/b", "/c", "/lib", "/conf"),
            new PeCommandLine(
                    new JvmOptions(List.of("-Xss1m"), List.of()),
                    List.of("/a"),
                    new byte[] {1, 2},
                    "Main",
                    List.of("", "é".repeat(70_000)),
                    Map.of("A", "b"),
                    "/b",
                    CpuBinding.CORE,
                    2,
                    0,
                    true));

    private static byte[] encoded() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        SPEC.writeTo(bytes);
        return bytes.toByteArray();
    }

    @Test
    void arrivesWhole() throws IOException {
        assertThat(LaunchSpec.readFrom(new ByteArrayInputStream(encoded())))
                .usingRecursiveComparison()
                .isEqualTo(SPEC);
    }

    @Test
    void aDamagedSpecGivesOnlyItsOwnErrors() throws IOException {
        byte[] clean = encoded();
        long firstSeed = Long.getLong("fuzz.seed", 1);
        for (long seed = firstSeed; seed < firstSeed + Integer.getInteger("fuzz.rounds", 500); seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            byte[] bytes = clean.clone();
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                // The middle is one long argument.
                int at = Math.floorMod(random.nextInt(-40, 200), bytes.length);
                int end = Math.min(bytes.length, at + 1 + random.nextInt(2) * random.nextInt(6));
                Arrays.fill(bytes, at, end, (byte) random.nextInt(random.nextBoolean() ? 4 : 256));
            }
            try {
                LaunchSpec.readFrom(new ByteArrayInputStream(bytes));
            } catch (IOException refusal) {
                if (!(refusal instanceof EOFException)) {
                    assertThat(refusal.getMessage()).containsAnyOf("install the same build", "is damaged");
                }
            } catch (RuntimeException crash) {
                throw new AssertionError("seed " + seed, crash);
            }
        }
    }

    @Test
    void anotherBuildOfTheSameVersionIsRefused() throws IOException {
        String other = BuildId.CURRENT.replaceFirst("build \\w{12}", "build 000000000000");
        byte[] bytes = new String(encoded(), ISO_8859_1)
                .replace(BuildId.CURRENT, other)
                .getBytes(ISO_8859_1);

        assertThatThrownBy(() -> LaunchSpec.readFrom(new ByteArrayInputStream(bytes)))
                .hasMessageContainingAll(BuildId.CURRENT, other + " on " + HostName.local(), "install the same build");
    }
}
