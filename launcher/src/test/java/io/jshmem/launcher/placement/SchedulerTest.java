package io.jshmem.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerTest {
    @TempDir
    Path folder;

    /** A value that starts with an at sign is a file's text, with semicolons for line ends. */
    private String place(String variable, String value) throws IOException {
        Path file =
                Files.writeString(folder.resolve("nodes"), value.substring(1).replace(";", "\r\n"));
        Map<String, String> environment =
                Map.of(variable, value.startsWith("@") ? file.toString() : value, "SGE_ROOT", "/sge");
        return String.join(
                " ",
                new Placement(null, null, "slot")
                        .place(Scheduler.find(environment).orElseThrow().slots(environment)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PBS_NODEFILE      | @a;a;b;
            PBS_NODEFILE      | @a;b;a
            LSB_MCPU_HOSTS    | 'a 2 b 1 '
            LSB_HOSTS         | a a  b
            LSB_DJOB_HOSTFILE | @a;a;b
            PE_HOSTFILE       | @a 2 all.q@a UNDEFINED;b	1 all.q@b 0,0:0,1
            PE_HOSTFILE       | @a 1 all.q@a <NULL>;b 1 all.q@b <NULL>;a 1 long.q@a <NULL>
            """)
    void readsEachSchedulersHosts(String variable, String value) throws IOException {
        assertThat(place(variable, value)).isEqualTo("a a b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PBS_NODEFILE    | /no/such/file | no hostfile
            PBS_NODEFILE    | @             | names no host
            PBS_JOBID       | 7.server      | PBS_NODEFILE is not set
            LSB_MCPU_HOSTS  | a 2 b         | must be a number
            LSB_MCPU_HOSTS  | a b           | must be a number
            LSB_JOBID       | 7             | LSB_MCPU_HOSTS is not set
            PE_HOSTFILE     | @a all.q      | must be a number
            NHOSTS          | 2             | not known
            SLURM_JOB_ID    | 7             | not known
            COBALT_NODEFILE | @a            | not known
            """)
    void anAllocationThatIsNotUnderstoodIsAnError(String variable, String value, String cause) {
        assertThatThrownBy(() -> place(variable, value)).hasMessageContainingAll(variable, cause, "--hostfile");
    }

    @Test
    void aLoginShellIsInNoAllocation() {
        assertThat(Scheduler.find(Map.of("SGE_ROOT", "/sge", "PBS_SERVER", "head", "PBS_NODEFILE", "")))
                .isEmpty();
    }
}
