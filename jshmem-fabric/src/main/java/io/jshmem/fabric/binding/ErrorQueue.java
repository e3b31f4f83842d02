package io.jshmem.fabric.binding;

import static io.jshmem.fabric.binding.StructLayouts.EQ;
import static io.jshmem.fabric.binding.StructLayouts.EQ_ATTR;
import static io.jshmem.fabric.binding.StructLayouts.EQ_ERROR;
import static io.jshmem.fabric.binding.StructLayouts.OPS_EQ;
import static io.jshmem.fabric.binding.StructLayouts.OPS_FABRIC;

/** An event queue for a provider's errors that belong to no operation. Without one, {@code efa} aborts the process. */
final class ErrorQueue {
    private static final int ENTRIES = 64;

    final NativeStruct queue;

    private final Libfabric library;
    private final NativeStruct error;

    ErrorQueue(Libfabric library, FabricObjects objects, NativeStruct fabric) {
        this.library = library;
        this.error = NativeStruct.allocate(EQ_ERROR, objects.arena);
        this.queue = objects.open(
                "fi_eq_open",
                EQ,
                fabric.follow("ops", OPS_FABRIC).function("eq_open"),
                fabric.address(),
                NativeStruct.allocate(EQ_ATTR, objects.arena)
                        .set("size", ENTRIES)
                        .address());
    }

    /** Throws if the provider has reported an error. */
    void check() {
        if (Downcalls.callInt(queue.follow("ops", OPS_EQ).function("readerr"), queue.address(), error.address(), 0)
                > 0) {
            library.check("the provider has failed", (int) -Math.max(1, Math.abs(error.get("err"))));
        }
    }
}
