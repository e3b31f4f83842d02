package io.jshmem.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmShareTest {
    @ParameterizedTest
    @CsvSource({"1, 2, 1, 1", "4, 3, 4, 1", "16, 12, 13, 3"})
    void threadsFollowTheShare(int cpus, int compilers, int parallel, int concurrent) {
        assertThat(JvmShare.options(cpus, Stream.of("-Xmx1g")))
                .containsExactly(
                        "-XX:CICompilerCount=" + compilers,
                        "-XX:ParallelGCThreads=" + parallel,
                        "-XX:ConcGCThreads=" + concurrent);
    }

    @Test
    void whatTheUserSizesIsLeftAlone() {
        assertThat(JvmShare.options(1, Stream.of("-Xss1m -XX:ConcGCThreads=4")))
                .containsExactly("-XX:CICompilerCount=2");
        assertThat(JvmShare.options(1, Stream.of("-XX:CICompilerCount=6", "-XX:ParallelGCThreads=3")))
                .isEmpty();
        assertThat(JvmShare.options(1, Stream.of("-XX:ActiveProcessorCount=8"))).isEmpty();
    }
}
