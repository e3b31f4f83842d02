package io.jshmem.bench.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Broken;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WholeProgramTest {
    private static final ShmemConfig CONFIG = ShmemConfig.defaults().withHeapSize(32 << 20);

    private static int size(WholeProgram program) {
        return Integer.parseInt(program.arguments(true).get(1));
    }

    @ParameterizedTest
    @EnumSource
    void aProgramIsRightOnOneTwoAndThreePes(WholeProgram program) {
        for (int pes = 1; pes <= 3; pes++) {
            Shmem.runThreads(
                    pes,
                    CONFIG,
                    shmem -> assertThat(ProgramMain.run(shmem, program, size(program), 2))
                            .startsWith("verified "));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STENCIL_ARRAYS", "STENCIL_SYMMETRIC", "CONJUGATE_GRADIENT"})
    void lostPutsGiveAWrongAnswer(WholeProgram program) {
        assertThatThrownBy(() -> Shmem.runThreads(
                        2,
                        CONFIG,
                        shmem -> ProgramMain.run(Broken.DROPS_MOST_PUTS.wrap(shmem), program, size(program), 1)))
                .rootCause()
                .hasMessageContaining("wrong result on PE");
    }
}
