package io.jshmem.runtime.network.protocol;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.spi.AtomicOp;
import io.jshmem.spi.ContextCore;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Seeded operations of every kind and size from one PE to overlapping places of another, beside a copy of what they must
 * leave there. A heap is made of equal parts:
 *
 * <pre>
 * | for each PE, what it writes here | for each PE, this one's side of transfers with it |
 * </pre>
 */
public final class Model {
    /** A caller's side of a transfer, and a view of the same bytes. */
    private record Local(Object memory, long offset, MemorySegment view) {}

    /** A nonblocking get, whose range nobody may write before the next quiet. */
    private record Reading(long from, long to) {}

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
        this.size = (int) (heap.byteSize() / (2L * nPes));
        this.base = (long) myPe * size;
        this.ownBase = ((long) nPes + target) * size;
        this.expected = MemorySegment.ofArray(new long[size / Long.BYTES]);
        this.random = new SplittableRandom(seed * 1009 + myPe * 31L + target);
        this.noise = MemorySegment.ofArray(random.longs(size / 4).toArray());
    }

    /** Returns the heap that a PE needs for transfers of up to {@code largest} bytes. */
    public static long heapBytes(int nPes, int largest) {
        return 2L * nPes * largest;
    }

    /** Makes one call. */
    public void step() {
        switch (random.nextInt(16)) {
            case 0, 1, 2, 3 -> put(random.nextBoolean(), false);
            case 4, 5 -> put(random.nextBoolean(), true);
            case 6, 7, 8 -> get(random.nextBoolean());
            case 9 -> strided(random.nextBoolean());
            case 10, 11 -> scalar();
            case 12, 13 -> atomic();
            case 14 -> context.fence();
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
        Local local = local(bytes);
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
        Local local = local(bytes);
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

    private Local local(int bytes) {
        int kind = random.nextInt(6);
        if (kind == 0) {
            byte[] array = new byte[bytes + 3];
            return new Local(array, 3, MemorySegment.ofArray(array).asSlice(3));
        }
        if (kind == 1 && bytes % Long.BYTES == 0) {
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
