package io.jshmem.runtime.job.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.host.ProcessLimits;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmSizingTest {
    @ParameterizedTest
    @CsvSource({"1, 2, 1, 1", "4, 3, 4, 1", "16, 12, 13, 3"})
    void threadsFollowTheShare(int cpus, int compilers, int parallel, int concurrent) {
        assertThat(JvmSizing.options(cpus, 1 << 30, ProcessLimits.NONE, Stream.of("-Xmx1g")))
                .containsExactly(
                        "-XX:ErgoHeapSizeLimit=1073741824",
                        "-XX:CICompilerCount=" + compilers,
                        "-XX:ParallelGCThreads=" + parallel,
                        "-XX:ConcGCThreads=" + concurrent);
    }

    @Test
    void whatTheUserSizesIsLeftAlone() {
        assertThat(JvmSizing.options(
                        1, 1 << 30, ProcessLimits.NONE, Stream.of("-XX:MaxRAMPercentage=50 -XX:ConcGCThreads=4")))
                .containsExactly("-XX:CICompilerCount=2");
        assertThat(JvmSizing.options(
                        1, 1 << 30, ProcessLimits.NONE, Stream.of("-XX:CICompilerCount=6", "-XX:ParallelGCThreads=3")))
                .containsExactly("-XX:ErgoHeapSizeLimit=1073741824", "-XX:InitialHeapSize=536870912");
        assertThat(JvmSizing.options(
                        1, 1 << 30, ProcessLimits.NONE, Stream.of("-XX:ActiveProcessorCount=8", "-XX:MaxRAM=4g")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"-XX:+UseSerialGC, true", "-Xmx64m, false", "-XX:MaxHeapSize=64m, false", "-XX:+UseZGC, false"})
    void theInitialHeapIsLargeUnlessTheUserChoosesASizeOrACollector(String option, boolean large) {
        List<String> options = JvmSizing.options(1, 8L << 30, ProcessLimits.NONE, Stream.of(option));
        assertThat(options.contains("-XX:InitialHeapSize=" + (1536 << 20))).isEqualTo(large);
    }

    @Test
    void aLimitedAddressSpaceShrinksWhatTheUserHasNotChosen() {
        assertThat(JvmSizing.options(1, 8L << 30, 2L << 30, Stream.of("-XX:ReservedCodeCacheSize=300m")))
                .contains("-XX:CompressedClassSpaceSize=128m", "-XX:ErgoHeapSizeLimit=" + (512 << 20))
                .noneMatch(option -> option.contains("CodeCache"));
    }
}
