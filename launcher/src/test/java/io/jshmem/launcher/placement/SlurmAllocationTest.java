package io.jshmem.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmAllocationTest {
    private static String place(String nodes, String tasks) {
        Map<String, String> environment = Map.of("SLURM_JOB_NODELIST", nodes, "SLURM_TASKS_PER_NODE", tasks);
        return String.join(
                " ",
                new Placement(null, null, "slot")
                        .place(SlurmAllocation.find(environment).orElseThrow().slots()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a                    | 2       | a a
            n[1-3],login         | 2(x3),1 | n1 n1 n2 n2 n3 n3 login
            n[08-10,015]         | 1(x4)   | n08 n09 n10 n015
            n[9-11]              | 1(x3)   | n9 n10 n11
            r[1-2]n[1,3]-ib,x[7] | 1(x5)   | r1n1-ib r1n3-ib r2n1-ib r2n3-ib x7
            """)
    void expandsListsExactly(String nodes, String tasks, String expected) {
        assertThat(place(nodes, tasks)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n[1-3              | 1     | SLURM_JOB_NODELIST
            n1-3]              | 1     | SLURM_JOB_NODELIST
            n[]                | 1     | SLURM_JOB_NODELIST
            n[3-1]             | 1     | backwards
            n[1-]              | 1     | not a range
            a,,b               | 1(x2) | a name is missing
            ''                 | 1     | a name is missing
            n[0-999999999]     | 1     | limit is 65536
            n[0-999]m[0-999]   | 1     | limit is 65536
            n[1-3]             | 2(x2) | it counts 2 nodes, but SLURM_JOB_NODELIST has 3
            n[1-3]             | 2(3)  | SLURM_TASKS_PER_NODE
            """)
    void aListThatCannotBeReadIsAnError(String nodes, String tasks, String message) {
        assertThatThrownBy(() -> place(nodes, tasks)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a b b | JOB_NODELIST=a TASKS_PER_NODE=1 JOB_NODELIST_HET_GROUP_0=a TASKS_PER_NODE_HET_GROUP_0=1 JOB_NODELIST_HET_GROUP_1=b TASKS_PER_NODE_HET_GROUP_1=2
            a a b b | JOB_NODELIST=a,b JOB_CPUS_PER_NODE=4(x2) CPUS_PER_TASK=2 STEP_NODELIST=a TASKS_PER_NODE=1
            a b     | JOB_NODELIST=a,b JOB_CPUS_PER_NODE=4(x2) STEP_NODELIST=a,b TASKS_PER_NODE=1(x2)
            """)
    void readsEveryGroupAndDoesNotMixAStepWithItsJob(String expected, String variables) {
        assertThat(new Placement(null, null, "slot").place(allocation(variables).slots()))
                .containsExactly(expected.split(" "));
    }

    @Test
    void aGroupThatIsMissingIsAnError() {
        assertThatThrownBy(() -> allocation("HET_SIZE=2 JOB_NODELIST=a").slots())
                .hasMessageContaining("SLURM_HET_SIZE");
    }

    @Test
    void countsGpusOfEveryType() {
        String details = """
                   NumNodes=3 NumCPUs=6
                     Nodes=n[1-2] CPU_IDs=0-1 Mem=0 GRES=gpu:a100:3(IDX:0-1,3),gpu:t4:1(IDX:4),mps:0
                     Nodes=n3 CPU_IDs=0-1 Mem=0 GRES=
                """;

        assertThat(SlurmAllocation.gpusIn(details)).isEqualTo(Map.of("n1", 4, "n2", 4, "n3", 0));
    }

    private static SlurmAllocation allocation(String variables) {
        return SlurmAllocation.find(Stream.of(variables.split(" "))
                        .collect(Collectors.toMap(pair -> "SLURM_" + pair.split("=")[0], pair -> pair.split("=")[1])))
                .orElseThrow();
    }
}
