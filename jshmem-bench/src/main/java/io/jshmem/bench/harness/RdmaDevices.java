package io.jshmem.bench.harness;

import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import java.io.File;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Finds InfiniBand, RoCE, EFA, Omni-Path and Slingshot cards, without loading a library for them. */
public final class RdmaDevices {
    private RdmaDevices() {}

    public static boolean existHere() {
        return Stream.of("infiniband", "cxi")
                .map(kind -> new File("/sys/class", kind).list())
                .anyMatch(devices -> devices != null && devices.length > 0);
    }

    /** Returns the first PE whose host has one. All PEs call it together. */
    public static OptionalInt firstPe(Shmem shmem) {
        long first = shmem.world().reduce(ReduceOp.MIN, (long) (existHere() ? shmem.myPe() : shmem.nPes()));
        return first < shmem.nPes() ? OptionalInt.of((int) first) : OptionalInt.empty();
    }
}
