package io.jshmem.spi;

import io.jshmem.Codec;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricArray;
import io.jshmem.Team;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** Lets the API's other packages reach the internal state of a {@code Team}, a codec or a symmetric array. */
public interface ApiAccess {
    ApiAccess API = load();

    TeamCore team(Team team);

    ContextCore context(SymmetricArray<?, ?> array);

    /** Returns an array's heap offset, if it is live. */
    long offset(SymmetricArray<?, ?> array);

    /** As {@link #offset}, if the array belongs to this {@code Shmem}. */
    long offsetIn(SymmetricArray<?, ?> array, Shmem shmem);

    /** Returns the heap offset of a signal, if it is live and belongs to the same {@code Shmem} as an array. */
    long offset(Signal signal, SymmetricArray<?, ?> array);

    /** Returns the whole heap that holds this PE's copy of an array. */
    MemorySegment heap(SymmetricArray<?, ?> array);

    /** Returns {@link PeCore#networkDetails}. */
    Map<String, String> networkDetails(Shmem shmem);

    <T> Marshal<T> marshal(Codec<T> codec);

    /** The implementation is found by name because it is not public: programs must not see it. */
    private static ApiAccess load() {
        try {
            var constructor = Class.forName("io.jshmem.InternalAccess").getDeclaredConstructor();
            constructor.setAccessible(true);
            return (ApiAccess) constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the API jar is incomplete", e);
        }
    }
}
