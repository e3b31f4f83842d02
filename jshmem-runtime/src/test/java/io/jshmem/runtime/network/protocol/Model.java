package io.jshmem.runtime.network.protocol;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.heap.AccumulateLock;
import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.StridedShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Seeded operations of every kind and size from one PE to overlapping places of another, beside a copy of what they must
 * leave there. A heap is made of equal parts:
 *
 * <pre>
 * | for each PE, what it writes here | for each PE, this one's side of transfers with it | AccumulateLock |
 * </pre>
 */
public final class Model {
    /** A caller's side of a transfer, and a view of the same bytes. */
    private record Local(Object memory, long offset, MemorySegment view) {}

    /** A nonblocking get, whose range nobody may write before the next quiet. */
    private record Reading(long from, long to) {}

    private static final int MAX_BLOCKS = 1000;

    private final ContextCore context;
    private final int target;
    private final int size;
    private final long base;
    private final MemorySegment heap;
    private final long ownBase;
    private final MemorySegment expected;
    private final MemorySegment noise;
    private final SplittableRandom random;
    private final List<Reading> readings = new ArrayList<>();
    private final List<Runnable> checksAtQuiet = new ArrayList<>();
    private final List<Arena> confinedArenas = new ArrayList<>();
    private long ownUsed;

    public Model(ContextCore context, MemorySegment heap, int nPes, int myPe, int target, long seed) {
        this.context = context;
        this.heap = heap;
        this.target = target;
        this.size = (int) ((heap.byteSize() - AccumulateLock.BYTES) / (2L * nPes)) & -Long.BYTES;
        this.base = (long) myPe * size;
        this.ownBase = ((long) nPes + target) * size;
        this.expected = MemorySegment.ofArray(new long[size / Long.BYTES]);
        this.random = new SplittableRandom(seed * 1009 + myPe * 31L + target);
        this.noise = MemorySegment.ofArray(random.longs(size / 4).toArray());
    }

    /** Returns the heap that a PE needs for transfers of up to {@code largest} bytes, without the lock. */
    public static long heapBytes(int nPes, int largest) {
        return 2L * nPes * largest;
    }

    /** Makes one call. */
    public void step() {
        switch (random.nextInt(19)) {
            case 0, 1, 2, 3 -> put(random.nextBoolean(), false);
            case 4, 5 -> put(random.nextBoolean(), true);
            case 6, 7, 8 -> get(random.nextBoolean());
            case 9 -> strided(random.nextBoolean());
            case 10, 11 -> scalar();
            case 12, 13 -> atomic();
            case 14 -> context.fence();
            case 15, 16, 17 -> patch();
            default -> {
                if (random.nextInt(4) == 0) {
                    quiet();
                } else {
                    long at = word(Long.BYTES);
                    context.signal(base + at, AtomicOp.ADD, 3, target);
                    expected.set(JAVA_LONG, at, expected.get(JAVA_LONG, at) + 3);
                }
            }
        }
    }

    /** Completes all calls, and compares the target's own memory with the model. */
    public void finish(MemorySegment heapOfTarget) {
        quiet();
        assertThat(heapOfTarget.asSlice(base, size).mismatch(expected))
                .as("the first wrong byte on PE %d", target)
                .isEqualTo(-1);
    }

    private void quiet() {
        context.quiet();
        checksAtQuiet.forEach(Runnable::run);
        checksAtQuiet.clear();
        confinedArenas.forEach(Arena::close);
        confinedArenas.clear();
        readings.clear();
        ownUsed = 0;
    }

    private void put(boolean blocking, boolean withSignal) {
        int bytes = length();
        long at = place(bytes);
        beforeWriting(at, bytes);
        long signalAt = withSignal ? word(Long.BYTES) : 0;
        Local local = local(bytes, bytes % Long.BYTES == 0);
        local.view.copyFrom(noise.asSlice(random.nextInt(size), bytes));
        MemorySegment.copy(local.view, 0, expected, at, bytes);
        long value = random.nextLong();
        if (withSignal && blocking) {
            context.putSignal(
                    base + at, local.memory, local.offset, bytes, base + signalAt, AtomicOp.SWAP, value, target, true);
        } else if (withSignal) {
            context.putSignal(
                    base + at, local.memory, local.offset, bytes, base + signalAt, AtomicOp.SWAP, value, target, false);
        } else if (blocking) {
            context.put(base + at, local.memory, local.offset, bytes, target);
        } else {
            context.put(base + at, local.memory, local.offset, bytes, target, false);
        }
        if (withSignal) {
            expected.set(JAVA_LONG, signalAt, value);
        }
        if (blocking) {
            // The source is the caller's again.
            local.view.fill((byte) -1);
        }
    }

    private void get(boolean blocking) {
        int bytes = length();
        long at = place(bytes);
        Local local = local(bytes, bytes % Long.BYTES == 0);
        MemorySegment right = MemorySegment.ofArray(expected.asSlice(at, bytes).toArray(JAVA_BYTE));
        Runnable check = () -> assertThat(local.view.mismatch(right))
                .as("the first wrong byte of %d got from %d", bytes, at)
                .isEqualTo(-1);
        if (blocking) {
            context.get(base + at, local.memory, local.offset, bytes, target);
            check.run();
        } else {
            context.get(base + at, local.memory, local.offset, bytes, target, false);
            readings.add(new Reading(at, at + bytes));
            checksAtQuiet.add(check);
        }
    }

    private void strided(boolean put) {
        int block = 1 + random.nextInt(1 << random.nextInt(12));
        int stride = block + random.nextInt(9);
        int blocks = Math.max(1, length() / stride);
        long at = place(stride * blocks);
        MemorySegment packed = MemorySegment.ofArray(
                noise.asSlice(random.nextInt(size), (long) block * blocks).toArray(JAVA_BYTE));
        Object array = packed.heapBase().orElseThrow();
        if (put) {
            beforeWriting(at, stride * blocks);
            context.putStrided(base + at, stride, array, 0, block, block, blocks, target);
        } else {
            context.getStrided(base + at, stride, array, 0, block, block, blocks, target);
        }
        for (long i = 0; i < blocks; i++) {
            MemorySegment remote = expected.asSlice(at + i * stride, block);
            if (put) {
                remote.copyFrom(packed.asSlice(i * block, block));
            } else if (remote.mismatch(packed.asSlice(i * block, block)) >= 0) {
                throw new AssertionError("block " + i + " of a strided get from " + at + " is wrong");
            }
        }
    }

    /** Puts, gets or accumulates blocks in up to seven dimensions, with gaps on either side or on none. */
    private void patch() {
        int width = 1 << random.nextInt(4);
        int room = Math.max(width, length());
        int block = width * (1 + random.nextInt(Math.min(room / width, 1 << random.nextInt(18))));
        StridedShape shape = new StridedShape().reset(block);
        long[] remote = {0};
        long[] near = {0};
        int span = block;
        int localSpan = block;
        for (int left = random.nextInt(StridedShape.MAX_RANK); left > 0; left--) {
            int stride = span + width * random.nextInt(3);
            int localStride = localSpan + width * random.nextInt(2);
            int most = Math.min(room / Math.max(stride, localStride), MAX_BLOCKS / remote.length);
            int count = Math.max(1, left == 1 ? most : Math.min(most, 2 + random.nextInt(3)));
            shape.repeat(count, stride, localStride);
            remote = repeated(remote, count, stride);
            near = repeated(near, count, localStride);
            span += (count - 1) * stride;
            localSpan += (count - 1) * localStride;
        }
        long at = place(span) & -width;
        int kind = random.nextInt(5);
        if (kind >= 2) {
            beforeWriting(at, span);
        }
        long signalAt = kind / 2 == 1 && random.nextBoolean() ? word(Long.BYTES) : -1;
        Local local = local(localSpan, width == Long.BYTES);
        local.view.copyFrom(noise.asSlice(random.nextInt(size), localSpan));
        MemorySegment right = MemorySegment.ofArray(local.view.toArray(JAVA_BYTE));
        AtomicOp op = random.nextBoolean() ? AtomicOp.ADD : AtomicOp.XOR;
        for (int i = 0; i < remote.length; i++) {
            if (kind < 2) {
                MemorySegment.copy(expected, at + remote[i], right, near[i], block);
            } else if (kind < 4) {
                MemorySegment.copy(right, near[i], expected, at + remote[i], block);
            } else {
                combine(op, width, at + remote[i], right.asSlice(near[i], block));
            }
        }
        boolean blocking = kind % 2 == 0;
        if (kind < 2) {
            context.getStrided(base + at, local.memory, local.offset, shape, target, blocking);
        } else if (signalAt >= 0) {
            context.putStridedSignal(
                    base + at, local.memory, local.offset, shape, base + signalAt, AtomicOp.SWAP, at, target, blocking);
            expected.set(JAVA_LONG, signalAt, at);
        } else if (kind < 4) {
            context.putStrided(base + at, local.memory, local.offset, shape, target, blocking);
        } else {
            context.accumulate(op, width, base + at, local.memory, local.offset, shape, target);
        }
        // The shape is the caller's again.
        shape.reset(0);
        Runnable check = () -> assertThat(local.view.mismatch(right))
                .as("the first wrong local byte of a patch at %d", at)
                .isEqualTo(-1);
        if (blocking) {
            check.run();
            local.view.fill((byte) -1);
        } else {
            checksAtQuiet.add(check);
        }
        if (kind == 1) {
            readings.add(new Reading(at, at + span));
        }
    }

    private static long[] repeated(long[] offsets, int count, long stride) {
        long[] all = new long[offsets.length * count];
        Arrays.setAll(all, i -> offsets[i % offsets.length] + i / offsets.length * stride);
        return all;
    }

    /** Works byte by byte, from the least significant one of each element. */
    private void combine(AtomicOp op, int width, long at, MemorySegment values) {
        int flip = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? 0 : width - 1;
        for (int i = 0, sum = 0; i < values.byteSize(); i++) {
            int old = Byte.toUnsignedInt(expected.get(JAVA_BYTE, at + (i ^ flip)));
            int value = Byte.toUnsignedInt(values.get(JAVA_BYTE, i ^ flip));
            sum = old + value + (i % width == 0 ? 0 : sum >> Byte.SIZE);
            expected.set(JAVA_BYTE, at + (i ^ flip), (byte) (op == AtomicOp.ADD ? sum : old ^ value));
        }
    }

    private void scalar() {
        int width = random.nextBoolean() ? Integer.BYTES : Long.BYTES;
        long at = word(width);
        if (random.nextBoolean()) {
            assertThat(context.load(base + at, width, target)).isEqualTo(read(at, width));
        } else {
            long bits = random.nextInt();
            context.store(base + at, width, bits, target);
            write(at, width, bits);
        }
    }

    private void atomic() {
        int width = random.nextBoolean() ? Integer.BYTES : Long.BYTES;
        long at = word(width);
        long old = read(at, width);
        long operand = random.nextInt();
        switch (random.nextInt(3)) {
            case 0 -> {
                context.post(AtomicOp.XOR, base + at, width, operand, target);
                write(at, width, old ^ operand);
            }
            case 1 -> {
                assertThat(context.atomic(AtomicOp.COMPARE_SWAP, base + at, width, operand, old, target))
                        .isEqualTo(old);
                write(at, width, operand);
            }
            default -> {
                long[] fetched = new long[2];
                context.atomicNbi(AtomicOp.ADD, base + at, width, operand, 0, fetched, 1, target);
                checksAtQuiet.add(() -> assertThat(fetched).containsExactly(0, old));
                write(at, width, old + operand);
            }
        }
    }

    private long read(long at, int width) {
        return width == Long.BYTES ? expected.get(JAVA_LONG, at) : expected.get(JAVA_INT, at);
    }

    private void write(long at, int width, long bits) {
        if (width == Long.BYTES) {
            expected.set(JAVA_LONG, at, bits);
        } else {
            expected.set(JAVA_INT, at, (int) bits);
        }
    }

    /** Each power of two is as likely as the next. */
    private int length() {
        return random.nextInt(1 + (size >> random.nextInt(Integer.SIZE - Integer.numberOfLeadingZeros(size))));
    }

    /** Most places are near the start, so that small operations meet each other and large ones. */
    private long place(int bytes) {
        return random.nextInt(1 + Math.min(size - bytes, random.nextInt(4) == 0 ? size : 200));
    }

    private long word(int width) {
        long at = place(width) & -width;
        beforeWriting(at, width);
        return at;
    }

    private void beforeWriting(long at, int bytes) {
        if (readings.stream().anyMatch(reading -> reading.from < at + bytes && at < reading.to)) {
            quiet();
        }
    }

    private Local local(int bytes, boolean wholeLongs) {
        int kind = random.nextInt(6);
        if (kind == 0) {
            byte[] array = new byte[bytes + 3];
            return new Local(array, 3, MemorySegment.ofArray(array).asSlice(3));
        }
        if (kind == 1 && wholeLongs) {
            long[] array = new long[bytes / Long.BYTES];
            return new Local(array, 0, MemorySegment.ofArray(array));
        }
        if (kind == 2) {
            Arena arena = Arena.ofConfined();
            MemorySegment confined = arena.allocate(bytes);
            confinedArenas.add(arena);
            return new Local(confined, 0, confined);
        }
        if (ownUsed + bytes > size) {
            quiet();
        }
        ownUsed += bytes;
        return new Local(heap, ownBase + ownUsed - bytes, heap.asSlice(ownBase + ownUsed - bytes, bytes));
    }
}
