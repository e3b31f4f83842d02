package io.jshmem.runtime.job.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.runtime.settings.Settings;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExternalLauncherRankTest {
    private static ExternalLauncherRank find(String variables) {
        Map<String, String> environment = Stream.of(variables.split(" "))
                .collect(Collectors.toMap(pair -> pair.split("=")[0], pair -> pair.split("=")[1]));
        return ExternalLauncherRank.find(
                Settings.load(environment, new Properties(), Map.of(), "", Path.of("")), environment);
    }

    @ParameterizedTest
    @CsvSource({
        "HOME=/, 0, 1",
        "PMI_RANK=2 PMI_SIZE=3, 2, 3",
        "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4, 1, 4",
        "SLURM_PROCID=0 SLURM_NTASKS=4, 0, 1",
        "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8, 5, 8",
        "JOB_COMPLETION_INDEX=3 JSHMEM_NPES=6, 3, 6",
        "JOB_COMPLETION_INDEX=3, 0, 1",
        "PMI_RANK=2 PMI_SIZE=3 JSHMEM_PE=0 JSHMEM_NPES=1, 0, 1"
    })
    void takesItsPlaceFromTheInnermostLauncher(String variables, int pe, int nPes) {
        assertThat(find(variables))
                .extracting(ExternalLauncherRank::pe, ExternalLauncherRank::nPes)
                .containsExactly(pe, nPes);
    }

    @ParameterizedTest
    @CsvSource({
        "JSHMEM_PE=1, needs the setting npes",
        "JSHMEM_NPES=2, set JSHMEM_PE",
        "JSHMEM_RENDEZVOUS=localhost:7400, set JSHMEM_PE",
        "JSHMEM_PE=2 JSHMEM_NPES=2, pe=2 (JSHMEM_PE)",
        "PMI_RANK=x PMI_SIZE=2, PMI_RANK=x",
        "PMI_RANK=0 PMI_SIZE=65537, 1 to 65536"
    })
    void neverRunsAloneOnAHalfOrWrongDescription(String variables, String message) {
        assertThatThrownBy(() -> find(variables)).hasMessageContaining(message);
    }
}
