package io.jshmem.conformance;

import static io.jshmem.ReduceOp.MAX;
import static io.jshmem.ReduceOp.SUM;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Without any setting, members that make different collective calls end the job, and both calls are named. */
@Tag("system")
class MismatchTest {
    private interface Call {
        void make(Shmem shmem, Team team, SymmetricLongArray data);
    }

    private record Mistake(Call usual, String usualName, Call odd, String oddName) {
        @Override
        public String toString() {
            return usualName + " against " + oddName;
        }
    }

    private static Call reduce(int length) {
        return (_, team, data) -> team.reduce(SUM, data.slice(0, length), data.slice(0, length));
    }

    private static Call broadcast(int root) {
        return (_, team, data) -> team.broadcast(data.slice(0, 1), data.slice(0, 1), root);
    }

    static Stream<Arguments> mistakes() {
        Call sum = (_, team, _) -> team.reduce(SUM, 1L);
        Call barrier = (_, team, _) -> team.barrier();
        Call everyone = (shmem, _, _) -> shmem.barrierAll();
        return Stream.of(
                        new Mistake(sum, "SUM of 1 longs", (_, team, _) -> team.reduce(SUM, 1.0), "SUM of 1 doubles"),
                        new Mistake(sum, "reduce SUM", (_, team, _) -> team.reduce(MAX, 1L), "reduce MAX"),
                        new Mistake(reduce(5000), "5000 longs", reduce(3), "of 3 longs"),
                        new Mistake(reduce(5000), "5000 longs", reduce(0), "of 0 longs"),
                        new Mistake(broadcast(0), "root 0", broadcast(1), "root 1"),
                        new Mistake(barrier, "barrier", reduce(5000), "reduce SUM"),
                        new Mistake(
                                barrier,
                                "barrier",
                                (_, team, _) -> team.startBarrier().await(),
                                "nonblocking barrier"),
                        new Mistake(barrier, "barrier", (_, _, _) -> {}, "PE 1 finalized"),
                        new Mistake(
                                everyone,
                                "barrier",
                                (shmem, _, _) -> shmem.heap().allocateInts(4),
                                "(allocate) of 4 ints"),
                        new Mistake(
                                everyone,
                                "barrier",
                                (shmem, _, _) -> shmem.world().split(0, 0),
                                "team split"))
                .flatMap(mistake -> List.of("transport=shm", "shm.groups=2,1").stream()
                        .map(settings -> Arguments.of(mistake, settings)));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void bothCallsAreNamed(Mistake mistake, String settings) {
        assertThatThrownBy(() -> Shmem.runThreads(3, Jobs.config("heap.size=1m " + settings), shmem -> {
                    Team team = shmem.world().split(0, 0);
                    SymmetricLongArray data = shmem.heap().allocateLongs(5000);
                    (shmem.myPe() == 1 ? mistake.odd : mistake.usual).make(shmem, team, data);
                }))
                .hasMessageContainingAll(mistake.usualName, mistake.oddName);
    }
}
