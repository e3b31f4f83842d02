package io.jshmem.spi;

import java.lang.foreign.MemorySegment;

/** Lets the API's other packages reach what lies behind a {@code Team}, a codec or a symmetric array. */
public interface ApiAccess {
    ApiAccess API = load();

    TeamCore team(Object team);

    ContextCore context(Object array);

    /** Returns an array's heap offset, if it is live. */
    long offset(Object array);

    /** As {@link #offset}, if the array belongs to this {@code Shmem}. */
    long offsetIn(Object array, Object shmem);

    /** Returns the whole heap that holds this PE's copy of an array. */
    MemorySegment heap(Object array);

    <T> Marshal<T> marshal(Object codec);

    /** The implementation is found by name, so that this package needs none of the public ones. */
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
