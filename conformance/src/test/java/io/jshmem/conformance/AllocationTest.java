package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.jshmem.ElementType;
import io.jshmem.Patch;
import io.jshmem.ReduceOp;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongArray;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.array.Box;
import io.jshmem.array.DistributedLongArray;
import io.jshmem.array.Distribution;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import io.jshmem.layout.Layout;
import io.jshmem.layout.Layouts;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The calls of hot paths leave nothing for the collector, once what they reuse exists. */
@Tag("system")
class AllocationTest {
    private static final int CALLS = 200;
    private static final int MAX_ROUNDS = 50;

    @ParameterizedTest
    @CsvSource({"3, shm", "2, net", "4, tcp"})
    void smallCallsAllocateNothing(int nPes, String transport) {
        // In JVMs of their own, because the JDK's selector boxes each descriptor above 127, and this JVM has many open.
        assertThat(Jobs.succeed(Jobs.processes(nPes, AllocationTest.class, "heap.size=1m transport=" + transport))
                        .lines())
                .hasSize(nPes)
                .containsOnly("ok");
    }

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            CasePe pe = new CasePe(shmem);
            LongAggregator aggregator = LongAggregator.create(pe.world, (_, _) -> {});
            calls(pe, aggregator)
                    .forEach((name, call) -> assertThat(leastAllocated(pe, call))
                            .as("bytes from %d calls of %s", CALLS, name)
                            .isZero());
            aggregator.drain();
            IO.println("ok");
        });
    }

    private static Map<String, Runnable> calls(CasePe pe, LongAggregator aggregator) {
        SymmetricLongArray array = pe.longs(64);
        long[] local = new long[64];
        long[] indices = new long[64];
        Layout column = Layout.vector(8, 1, 8, Layout.LONG);
        Layout row = Layout.contiguous(8, Layout.LONG);
        Layout pairs = Layout.vector(4, 2, 3, Layout.LONG);
        MemorySegment spread = MemorySegment.ofArray(local);
        MemorySegment packed = MemorySegment.ofArray(new long[8]);
        Patch patch = new Patch(ElementType.LONG);
        long[] counts = {2, 2, 2};
        long[] strides = {16, 4, 1};
        Messenger messenger = Messenger.create(pe.shmem);
        Payload sent = Payload.of(new long[200]);
        Payload buffer = Payload.of(new long[200]);
        Map<String, Runnable> calls = new LinkedHashMap<>();
        calls.put("put, get and atomics", () -> {
            for (int other = 0; other < pe.n; other++) {
                array.put(0, local, 0, 4, other);
                array.atomicAdd(1, array.get(2, other), other);
            }
            pe.shmem.quiet();
        });
        calls.put("collectives", () -> pe.world.reduce(ReduceOp.SUM, 1L));
        calls.put("indexed calls", () -> {
            array.accumulate(ReduceOp.SUM, indices, local, pe.next);
            array.getIndexed(indices, local, pe.next);
        });
        calls.put("layouts", () -> {
            Layouts.put(array, column, local, row, pe.next);
            Layouts.get(array, column, local, pairs, pe.next);
            column.pack(spread, 0, 0, packed);
            column.unpack(spread, 0, 0, packed);
        });
        calls.put("patches and accumulates", () -> {
            patch.set(counts, strides, strides).put(array, 0, local, 0, pe.next);
            patch.accumulate(ReduceOp.SUM, array, 0, local, 0, pe.next);
            patch.get(array, 0, local, 0, pe.next);
            array.accumulate(ReduceOp.MAX, 0, local, 0, 8, pe.next);
            array.getStrided(0, 2, local, 0, 1, 8, pe.next);
        });
        calls.put("messages", () -> {
            if (pe.me == 0) {
                messenger.send(sent, 1, pe.next);
            }
            messenger.receive(buffer, 1, pe.previous);
            if (pe.me != 0) {
                messenger.send(buffer, 1, pe.next);
            }
        });
        var grid = DistributedLongArray.create(
                pe.shmem, Distribution.of(8, 8).ghosts(1).periodic(0, 1));
        Box next = grid.boxOf(pe.next);
        calls.put("distributed arrays", () -> {
            grid.updateGhosts();
            grid.put(next, local);
            grid.accumulate(ReduceOp.SUM, grid.bounds(), local);
            grid.get(next, local);
            grid.get(grid.bounds(), local);
        });
        calls.put("push", () -> {
            for (int i = 0; i < 100; i++) {
                aggregator.push(i, pe.next);
            }
        });
        return calls;
    }

    /** Returns 0 as soon as one round has allocated nothing on this PE; the others go on until all have had one. */
    private static long leastAllocated(CasePe pe, Runnable call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < MAX_ROUNDS && pe.world.reduce(ReduceOp.MAX, least) > 0; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS; i++) {
                call.run();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            pe.barrier();
        }
        return least;
    }
}
