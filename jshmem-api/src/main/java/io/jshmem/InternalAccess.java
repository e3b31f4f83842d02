package io.jshmem;

import io.jshmem.spi.ApiAccess;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Marshal;
import io.jshmem.spi.TeamCore;
import java.lang.foreign.MemorySegment;

/** Gives the API's other packages the cores of this one's objects. */
final class InternalAccess implements ApiAccess {
    @Override
    public TeamCore team(Object team) {
        return ((Team) team).live();
    }

    @Override
    public ContextCore context(Object array) {
        return ((SymmetricArray<?, ?>) array).core;
    }

    @Override
    public long offset(Object array) {
        return ((SymmetricArray<?, ?>) array).range(0, 0);
    }

    @Override
    public long offsetIn(Object array, Object shmem) {
        return ((SymmetricArray<?, ?>) array).offsetIn((Shmem) shmem);
    }

    @Override
    public MemorySegment heap(Object array) {
        return ((SymmetricArray<?, ?>) array).heap;
    }

    @Override
    @SuppressWarnings("unchecked") // The caller's own signature ties the two together.
    public <T> Marshal<T> marshal(Object codec) {
        return new CodecMarshal<>((Codec<T>) codec);
    }
}
