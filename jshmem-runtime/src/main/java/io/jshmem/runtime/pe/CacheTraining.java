package io.jshmem.runtime.pe;

import io.jshmem.Cmp;
import io.jshmem.Codec;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.ShmemConfig;
import io.jshmem.SymmetricDoubleArray;
import io.jshmem.SymmetricIntArray;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.aggregate.Rpc;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.util.Locale;

/** The program that {@code jshmemrun} runs once, to record which classes a PE needs. It calls a little of everything. */
public final class CacheTraining {
    private record Item(int number, String text) {}

    private CacheTraining() {}

    /** The argument is the {@code shm.groups} of three PEs, which decides whether the network is used. */
    public static void main(String[] args) {
        Shmem.run(CacheTraining::callEverything);
        Shmem.runThreads(3, ShmemConfig.defaults().with("shm.groups", args[0]), CacheTraining::callEverything);
    }

    private static void callEverything(Shmem shmem) {
        int next = (shmem.myPe() + 1) % shmem.nPes();
        oneSided(shmem, next);
        collectives(shmem.world(), shmem.heap().allocateDoubles(512));
        twoSided(shmem, next);
    }

    private static void oneSided(Shmem shmem, int next) {
        SymmetricLongArray longs = shmem.heap().allocateLongs(8192);
        SymmetricIntArray ints = shmem.heap().allocateInts(2);
        SymmetricDoubleArray doubles = shmem.heap().allocateDoubles(8);
        longs.local().add(1, ints.local().get(1));
        doubles.local().add(1, 1);
        shmem.barrierAll();
        longs.put(2, new long[8000], 0, 8000, next);
        longs.get(2, new long[8000], 0, 8000, next);
        doubles.putStrided(0, 2, new double[4], 0, 1, 4, next);
        longs.put(1, longs.get(1, next), next);
        longs.atomicAdd(0, longs.atomicFetchAdd(0, 1, next), next);
        shmem.fence();
        ints.atomicInc(0, next);
        ints.waitUntil(0, Cmp.EQ, 1);
        shmem.barrierAll();
        shmem.heap().free(longs);
    }

    private static void collectives(Team world, SymmetricDoubleArray array) {
        world.reduce(ReduceOp.SUM, array, array);
        world.broadcast(array, array, 0);
        world.reduce(ReduceOp.SUM, world.allGather(new long[] {world.reduce(ReduceOp.MAX, 1L)}));
        world.split(0, 0).destroy();
        IO.println(String.format(Locale.ROOT, "%d of %.1f", world.myPe(), world.reduce(ReduceOp.SUM, 1.0)));
    }

    private static void twoSided(Shmem shmem, int next) {
        try (var longs = LongAggregator.create(shmem.world(), (_, _) -> {});
                var calls = Rpc.create(shmem.world(), Codec.ofRecord(Item.class), Codec.INT, Item::number);
                var messenger = Messenger.create(shmem)) {
            longs.push(calls.call(new Item(1, ""), next).await(), next);
            longs.drain();
            calls.drain();
            messenger.send(Payload.of(new long[1]), 0, next);
            messenger.receive(Payload.of(new long[1]), 0, Messenger.ANY);
        }
    }
}
