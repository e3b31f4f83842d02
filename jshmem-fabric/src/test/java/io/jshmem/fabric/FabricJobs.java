package io.jshmem.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Shmem;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.runtime.network.protocol.Model;
import io.jshmem.spi.ApiAccess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** The programs that {@link ProvidersTest} runs. The argument picks one. */
final class FabricJobs {
    private FabricJobs() {}

    public static void main(String[] args) {
        Shmem.run(args[0].equals("model") ? FabricJobs::model : FabricJobs::allPairs);
    }

    /** Every PE runs the protocol's model against each that it reaches through libfabric. */
    private static void model(Shmem shmem) {
        int nPes = shmem.nPes();
        int bytes = (int) Model.heapBytes(nPes, 1 << 20);
        SymmetricByteArray memory = shmem.heap().allocateBytes(bytes);
        assertThat(ApiAccess.API.offset(memory)).isZero();
        MemorySegment heap = ApiAccess.API.heap(memory).asSlice(0, bytes);
        List<Integer> targets = IntStream.range(0, nPes)
                .filter(pe -> shmem.route(pe).bulk().equals("fabric"))
                .boxed()
                .toList();
        List<Model> models = targets.stream()
                .map(target -> new Model(ApiAccess.API.context(memory), heap, nPes, shmem.myPe(), target, 1))
                .toList();
        assertThat(models).isNotEmpty();
        for (int call = 0; call < 1500 / (nPes * (nPes - 1)); call++) {
            models.forEach(Model::step);
        }
        shmem.barrierAll();
        MemorySegment theirs = Arena.ofAuto().allocate(bytes, Long.BYTES);
        for (int i = 0; i < models.size(); i++) {
            ApiAccess.API.context(memory).get(0, theirs, 0, bytes, targets.get(i), true);
            models.get(i).finish(theirs);
        }
    }

    /** Every PE sends several slots of data to every other. */
    static void allPairs(Shmem shmem) {
        int words = 20_000;
        SymmetricLongArray inbox = shmem.heap().allocateLongs((long) words * shmem.nPes());
        long[] data = new long[words];
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            data[words - 1] = 100L * shmem.myPe() + pe;
            inbox.put((long) words * shmem.myPe(), data, 0, words, pe);
        }
        shmem.barrierAll();
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            assertThat(inbox.getLocal((pe + 1L) * words - 1)).isEqualTo(100L * pe + shmem.myPe());
            assertThat(shmem.route(pe).bulk()).isEqualTo(pe == shmem.myPe() ? "shm" : "fabric");
        }
    }
}
