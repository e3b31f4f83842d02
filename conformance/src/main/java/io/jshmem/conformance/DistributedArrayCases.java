package io.jshmem.conformance;

import io.jshmem.Codec;
import io.jshmem.HeapFullException;
import io.jshmem.Pending;
import io.jshmem.ReduceOp;
import io.jshmem.ShmemTimeoutException;
import io.jshmem.array.Box;
import io.jshmem.array.DistributedDoubleArray;
import io.jshmem.array.DistributedIntArray;
import io.jshmem.array.DistributedLongArray;
import io.jshmem.array.Distribution;
import io.jshmem.array.LocalDoubleBlock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Distributed arrays. */
final class DistributedArrayCases extends CaseGroup {
    DistributedArrayCases() {
        add("distributed.model", pe -> model(pe, 0, 4));
        add("distributed.largePatches", DistributedArrayCases::largePatches);
        add("distributed.pendingUpdate", DistributedArrayCases::pendingUpdate);
        add("distributed.misuse", DistributedArrayCases::misuse);
    }

    /** The seeds also depend on the job, so that each job of a test run draws other arrays. */
    static void model(CasePe pe, int firstSeed, int count) throws IOException {
        Path directory = Path.of(pe.world.broadcast(
                pe.me == 0 ? Files.createTempDirectory("jshmem-").toString() : null, Codec.STRING, 0));
        Path file = directory.resolve("array.npy");
        boolean shared = pe.world.reduce(ReduceOp.MIN, Files.exists(directory) ? 1L : 0L) == 1;
        try {
            for (int i = firstSeed; i < firstSeed + count; i++) {
                long seed = Objects.hash(pe.shmem.transport(), pe.n * 1_000_000 + i);
                // A save waits for the disk, so only some arrays make one.
                new DistributedArrayModel<>(pe, DistributedKind.ALL.get(i % 4), seed)
                        .run(shared && i % 3 == 0 ? file : null);
            }
        } finally {
            if (pe.me == 0) {
                Files.deleteIfExists(file);
                Files.delete(directory);
            }
        }
    }

    /** Patches and ghost faces that fill many packets, and accumulates of several threads of every PE into the same cells. */
    private static void largePatches(CasePe pe) throws Exception {
        var array = DistributedLongArray.create(
                pe.shmem, Distribution.of(10, 60, 70).grid(0, 1, 1).ghosts(1).periodic(0));
        Box inner = Box.of(new long[] {0, 1, 1}, new long[] {10, 59, 69});
        long[] values = LongStream.range(0, inner.size()).toArray();
        CasePe.inThreads(2, _ -> {
            for (int i = 0; i < 3; i++) {
                array.accumulate(ReduceOp.SUM, inner, values);
            }
        });
        pe.barrier();
        long[] expected = Arrays.stream(values).map(value -> value * 6 * pe.n).toArray();
        Expect.equal(expected, array.startGet(inner, new long[values.length]).await(), "the sums");
        array.updateGhosts();
        Box mine = array.localBox();
        for (int cell = 0; cell < 58 * 68 && !mine.isEmpty(); cell++) {
            for (long i : new long[] {mine.lo(0) - 1, mine.hi(0)}) {
                Expect.equal(
                        expected[Math.floorMod(i, 10) * 58 * 68 + cell],
                        array.local().get(i, 1L + cell / 68, 1L + cell % 68),
                        "a ghost cell");
            }
        }
        array.free();
    }

    private static void pendingUpdate(CasePe pe) {
        var array = DistributedIntArray.create(
                pe.shmem, Distribution.of(pe.n).ghosts(1).periodic(0));
        array.local().set(pe.me, pe.me + 1);
        if (pe.me == 0) {
            Pending<?> early = array.startUpdateGhosts();
            if (pe.n > 1) {
                Expect.that(!early.test(), "an update waits for the neighbours");
                Expect.refused(ShmemTimeoutException.class, () -> early.await(Duration.ofMillis(1)), "neighbours");
            }
        }
        pe.barrier();
        if (pe.me != 0) {
            array.updateGhosts();
        }
        array.local().set(pe.me, -pe.me - 1);
        // On PE 0 this call completes the first update.
        Pending<?> second = array.startUpdateGhosts();
        second.await(Duration.ofSeconds(60));
        Expect.equal(-pe.previous - 1, array.local().get(pe.me - 1L), "the lower ghost cell");
        Expect.equal(-pe.next - 1, array.local().get(pe.me + 1L), "the upper ghost cell");
        Pending<?> unfinished = array.startUpdateGhosts();
        Pending<int[]> get = array.startGet(array.boxOf(pe.next), new int[1]);
        array.free();
        Expect.that(unfinished.test() && get.test(), "free completes what is in flight");
        Expect.equal(-pe.next - 1, get.await()[0], "the cell");
    }

    private static void misuse(CasePe pe) {
        Distribution shape = Distribution.of(4, 6).ghosts(1);
        Expect.illegalArgument(() -> DistributedIntArray.create(pe.shmem, shape.grid(pe.n + 1, 0)), pe.n + " PEs");
        Expect.illegalArgument(
                () -> DistributedIntArray.create(pe.shmem, shape.ghosts(5000).periodic(0, 1)),
                "ghosts 5000",
                "narrower");
        Expect.refused(HeapFullException.class, () -> DistributedIntArray.create(pe.shmem, Distribution.of(1L << 50)));
        if (pe.n > 1) {
            Expect.illegalArgument(
                    () -> DistributedIntArray.create(pe.shmem, pe.me == 1 ? shape.periodic(1) : shape),
                    "PE 1",
                    "periodic [1]",
                    "periodic []");
        }
        var array = DistributedDoubleArray.create(pe.shmem, shape);
        var other = DistributedDoubleArray.create(pe.shmem, Distribution.of(6, 4));
        double[] ones = DoubleStream.generate(() -> 1).limit(100).toArray();
        Expect.outOfBounds(
                () -> array.put(Box.of(new long[] {0, 0}, new long[] {4, 7}), ones), "[0:4, 0:7]", "[0:4, 0:6]");
        Expect.outOfBounds(() -> array.get(Box.of(new long[] {-1, 0}, new long[] {1, Long.MAX_VALUE}), ones), "-1");
        Expect.illegalArgument(() -> array.put(Box.of(new long[1], new long[] {2}), ones), "dimensions");
        Expect.illegalArgument(() -> array.put(array.bounds(), Arrays.copyOf(ones, 23)), 24, 23);
        Expect.illegalArgument(() -> array.accumulate(ReduceOp.XOR, array.bounds(), ones), "XOR");
        Expect.illegalArgument(() -> array.reduce(ReduceOp.AND), "AND");
        Expect.illegalArgument(() -> array.copyTo(other), "[4, 6]", "[6, 4]");
        Expect.illegalArgument(() -> array.boxOf(pe.n), pe.n);
        Expect.outOfBounds(() -> array.ownerOf(4, 0), "[4, 0]");
        Box mine = array.localBox();
        LocalDoubleBlock local = array.local();
        // Without a check of each index, this would be the first cell of the next row.
        Expect.outOfBounds(() -> local.get(mine.lo(0), mine.hi(1) + 1), "index " + (mine.hi(1) + 1), local.box());
        Expect.outOfBounds(() -> local.set(new long[] {mine.lo(0) - 2, mine.lo(1)}, 1), local.box());
        Expect.illegalArgument(() -> local.get(mine.lo(0)), "dimensions");
        array.copyTo(array);
        Expect.equal(0, (long) array.reduce(ReduceOp.MAX), "the cells after calls that were refused");
        other.free();
        array.free();
        Expect.illegalState(() -> local.get(mine.lo(0), mine.lo(1)), "freed");
        Expect.illegalState(() -> array.get(mine, ones), "freed");
        Expect.illegalState(array::updateGhosts, "freed");
        Expect.illegalState(array::free, "freed");
    }
}
