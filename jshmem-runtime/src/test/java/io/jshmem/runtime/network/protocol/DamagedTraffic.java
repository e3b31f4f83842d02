package io.jshmem.runtime.network.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.jshmem.ShmemException;
import io.jshmem.runtime.heap.AccumulateLock;
import io.jshmem.runtime.network.protocol.Simulation.Member;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/** Two PEs send each other every kind of message, and some packets are damaged. The job must end, with its own error or none. */
public final class DamagedTraffic {
    public static final int HEAP = 96 << 10;

    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 60);
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final Duration ROUND_LIMIT = Duration.ofSeconds(30);
    private static final long MAX_STEP_NS = 100_000_000;
    private static final long[] EDGES = {
        Long.MIN_VALUE, Integer.MIN_VALUE, -8, -1, 0, 1, 8, HEAP - 8, HEAP, Integer.MAX_VALUE, 1L << 61, Long.MAX_VALUE
    };

    /** Makes a job of two PEs with heaps of {@link #HEAP} bytes, whose packets pass through {@code damage}. */
    public interface Network {
        Simulation create(long seed, UnaryOperator<byte[]> damage);
    }

    private final SplittableRandom random;
    private final int packetsPerDamage;
    private final Simulation job;

    private DamagedTraffic(Network network, long seed) {
        this.random = new SplittableRandom(seed);
        this.packetsPerDamage = 2 << random.nextInt(5);
        this.job = network.create(seed, this::damage);
        // The clock speeds up, so that a time-out takes few steps.
        job.afterStep = () -> job.stepNs = Math.min(MAX_STEP_NS, job.stepNs + job.stepNs / 32);
    }

    /** Runs the rounds. Each error must contain one of these texts, and each text must occur. */
    public static void check(Network network, String... errors) {
        Set<String> seen = new HashSet<>();
        for (int round = 0; round < ROUNDS; round++) {
            long seed = SEED * 1_000_000_000 + round;
            try {
                assertTimeoutPreemptively(ROUND_LIMIT, () -> {
                    for (String error : new DamagedTraffic(network, seed).run()) {
                        seen.add(Arrays.stream(errors)
                                .filter(error::contains)
                                .findFirst()
                                .orElse(error));
                    }
                });
                assertThat(seen).isSubsetOf(errors);
            } catch (RuntimeException | Error crash) {
                throw new AssertionError("round " + round, crash);
            }
        }
        assertThat(seen).as("the damage reaches every check").contains(errors);
    }

    private Set<String> run() {
        Set<String> errors = new HashSet<>();
        noteError(errors, () -> {
            for (int call = 0; call < 24; call++) {
                int pe = random.nextInt(2);
                call(job.pe(pe), 1 - pe);
            }
            job.pes.forEach(member -> member.context.quiet());
        });
        for (Member member : job.pes) {
            noteError(errors, member.job::check);
            assertThat(member.heap.asSlice(HEAP).toArray(ValueLayout.JAVA_BYTE))
                    .as("the lock")
                    .isEqualTo(new byte[AccumulateLock.BYTES]);
        }
        return errors;
    }

    private static void noteError(Set<String> errors, Runnable work) {
        try {
            work.run();
        } catch (ShmemException refusal) {
            errors.add(refusal.getMessage());
        }
    }

    private void call(Member member, int pe) {
        ContextCore context = member.context;
        int width = random.nextBoolean() ? Integer.BYTES : Long.BYTES;
        long at = 8L * random.nextInt(64);
        int words = 1 + random.nextInt(1 << random.nextInt(14));
        Object local = random.nextBoolean() ? member.heap : new long[words];
        long[] indices = random.longs(Math.min(words, 3000), 0, 1000).toArray();
        boolean blocking = random.nextInt(4) == 0;
        switch (random.nextInt(13)) {
            case 0 -> context.store(at, width, 1, pe);
            case 1 -> context.load(at, width, pe);
            case 2 -> context.post(AtomicOp.XOR, at, width, 1, pe);
            case 3 -> context.atomic(AtomicOp.COMPARE_SWAP, at, width, 1, 0, pe);
            case 4 -> context.atomicNbi(AtomicOp.ADD, at, width, 1, 0, new long[1], 0, pe);
            case 5 -> context.put(at, local, 0, 8L * words, pe, blocking);
            case 6 -> context.putSignal(at, local, 0, 8L * words, HEAP - 8, AtomicOp.ADD, 1, pe, blocking);
            case 7 -> context.get(at, local, 0, 8L * words, pe, blocking);
            case 8 -> context.putStrided(at, member.heap, 0, shape(), pe, blocking);
            case 9 -> context.getStrided(at, member.heap, 0, shape(), pe, blocking);
            case 10 -> context.accumulate(AtomicOp.ADD, width, at, member.heap, 0, shape(), pe);
            case 11 -> context.scatter(blocking ? null : AtomicOp.ADD, at, Long.BYTES, indices, indices, pe);
            default -> context.gather(at, Long.BYTES, indices, new long[indices.length], pe);
        }
    }

    private StridedShape shape() {
        StridedShape shape = new StridedShape().reset(8L << random.nextInt(6));
        long span = shape.bytes();
        for (int left = random.nextInt(StridedShape.MAX_RANK); left > 0; left--) {
            shape.repeat(2, span + 8, shape.bytes());
            span += span + 8;
        }
        return shape;
    }

    private byte[] damage(byte[] packet) {
        if (packet.length < Long.BYTES || random.nextInt(packetsPerDamage) > 0) {
            return packet;
        }
        // Most headers are near the start of a packet.
        int at = random.nextInt(Math.min(packet.length - Long.BYTES + 1, 16 << random.nextInt(8)));
        int end = at + random.nextInt(Math.min(packet.length - at + 1, 1 << random.nextInt(17)));
        long edge = EDGES[random.nextInt(EDGES.length)];
        ByteBuffer bytes = ByteBuffer.wrap(packet).order(ByteOrder.nativeOrder());
        return switch (random.nextInt(8)) {
            case 0 ->
                bytes.put(at, (byte) (packet[at] ^ 1 << random.nextInt(8))).array();
            case 1, 2 -> bytes.put(at, (byte) random.nextInt(-1, 17)).array();
            case 3 -> bytes.putInt(at & -4, (int) edge).array();
            case 4 -> bytes.putLong(at & -8, edge).array();
            case 5 ->
                bytes.putLong(at & -8, bytes.getLong(at & -8) + random.nextInt(-16, 17))
                        .array();
            case 6 -> join(packet, at, end);
            default -> join(packet, end, at);
        };
    }

    /** Joins the start of a packet to its end, which drops or repeats the bytes between. */
    private static byte[] join(byte[] packet, int until, int from) {
        return ByteBuffer.allocate(until + packet.length - from)
                .put(packet, 0, until)
                .put(packet, from, packet.length - from)
                .array();
    }
}
