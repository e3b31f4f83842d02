package io.jshmem.runtime.network.protocol;

import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Randomly damaged streams give the protocol's own errors. */
class DamagedStreamTest {
    private static final String REJECTED = "rejected a message from PE";
    private static final String SILENT = "has had no answer from PE";

    @Test
    void onOneRail() {
        DamagedTraffic.check((seed, damage) -> job(seed, damage, false), REJECTED, SILENT);
    }

    @Test
    void onTwoRails() {
        DamagedTraffic.check((seed, damage) -> job(seed, damage, true), REJECTED, SILENT, "sent a run of");
    }

    private static Simulation job(long seed, UnaryOperator<byte[]> damage, boolean multiRail) {
        MemorySimulation job = new MemorySimulation(2, DamagedTraffic.HEAP, seed, 1 << 16, multiRail);
        job.udp.damageWith(damage);
        job.tcp.damageWith(damage);
        return job;
    }
}
