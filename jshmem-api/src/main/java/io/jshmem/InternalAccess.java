package io.jshmem;

import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Marshal;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** Gives the API's other packages access to the package-private state of this package's objects. */
final class InternalAccess implements ApiAccess {
    @Override
    public TeamCore team(Team team) {
        return team.live();
    }

    @Override
    public ContextCore context(SymmetricArray<?, ?> array) {
        return array.core;
    }

    @Override
    public long offset(SymmetricArray<?, ?> array) {
        return array.range(0, 0);
    }

    @Override
    public long offsetIn(SymmetricArray<?, ?> array, Shmem shmem) {
        return array.offsetIn(shmem);
    }

    @Override
    public long offset(Signal signal, SymmetricArray<?, ?> array) {
        return signal.word.offsetIn(array.block.shmem);
    }

    @Override
    public MemorySegment heap(SymmetricArray<?, ?> array) {
        return array.heap;
    }

    @Override
    public Map<String, String> networkDetails(Shmem shmem) {
        return shmem.core.networkDetails();
    }

    @Override
    public <T> Marshal<T> marshal(Codec<T> codec) {
        return new CodecMarshal<>(codec);
    }
}
