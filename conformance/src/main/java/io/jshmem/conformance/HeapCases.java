package io.jshmem.conformance;

import io.jshmem.AllocationHint;
import io.jshmem.HeapFullException;
import io.jshmem.ShmemException;
import io.jshmem.SymmetricArray;
import io.jshmem.SymmetricByteArray;
import io.jshmem.SymmetricLongArray;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Allocation. */
final class HeapCases extends CaseGroup {

    HeapCases() {
        addForEachType("heap.zeroed", HeapCases::zeroed, "shmem_malloc", "shmem_calloc", "shmem_free");
        add("heap.usableAtOnce", HeapCases::usableAtOnce);
        add("heap.aligned", HeapCases::aligned, "shmem_align", "shmem_malloc_with_hints");
        addForEachType("heap.reallocate", HeapCases::reallocate, "shmem_realloc");
        add("heap.churn", HeapCases::churn);
        add("heap.full", HeapCases::full);
        add("heap.asymmetry", HeapCases::asymmetry);
        add("heap.misuse", HeapCases::misuse);
    }

    private static <A extends SymmetricArray<A, J>, J> void zeroed(CasePe pe, ArrayKind<A, J> kind) {
        for (int length : new int[] {0, 1, 40_001, 40_001}) {
            long before = pe.heap.available();
            A array = kind.allocate(pe.heap, length);
            Expect.that(pe.heap.available() <= before - array.byteSize(), "the block is counted");
            Expect.holds(new byte[length * kind.width()], array, "a new block of " + kind);
            Bytes.fill(array, 1);
            pe.heap.free(array);
        }
    }

    /** A put right after the allocation is not wiped by the target's zeroing, nor does one before a free leak through. */
    private static void usableAtOnce(CasePe pe) {
        int length = 30_000;
        for (int round = 1; round <= pe.rounds(200); round++) {
            SymmetricLongArray array = pe.heap.allocateLongs(length);
            array.put(length - 1, round, pe.next);
            Expect.equal(0, array.getLocal(0), "what was put before the last free");
            pe.barrier();
            Expect.equal(round, array.getLocal(length - 1), "what was put at once");
            array.put(0, -1, pe.next);
            pe.heap.free(array);
        }
    }

    private static void aligned(CasePe pe) {
        pe.allocate(ArrayKind.BYTE, 3);
        for (long alignment : new long[] {8, 128, 1 << 21}) {
            List<SymmetricArray<?, ?>> arrays = List.of(
                    pe.heap.allocateBytes(3, alignment),
                    pe.heap.allocateShorts(3, alignment, AllocationHint.SIGNAL_REMOTE),
                    pe.heap.allocateInts(3, alignment, AllocationHint.values()),
                    pe.heap.allocateLongs(3, alignment, AllocationHint.ATOMICS_REMOTE),
                    pe.heap.allocateFloats(3, alignment),
                    pe.heap.allocateDoubles(3, alignment));
            for (SymmetricArray<?, ?> array : arrays) {
                Expect.equal(0, array.localSegment().address() % alignment, "the address modulo " + alignment);
                Expect.equal(3, array.length(), "the length");
                pe.heap.free(array);
            }
        }
    }

    private static <A extends SymmetricArray<A, J>, J> void reallocate(CasePe pe, ArrayKind<A, J> kind) {
        A array = kind.allocate(pe.heap, 100);
        for (int length : new int[] {1000, 33, 34, 5000, 0, 7}) {
            if (length == 5000) {
                // A neighbour, so that this growth has to move the block.
                pe.allocate(kind, 2000);
            }
            byte[] model = Arrays.copyOf(Bytes.fill(array, pe.me, length), length * kind.width());
            A old = array;
            array = pe.heap.reallocate(array, length);
            Expect.holds(model, array, kind + " reallocated to " + length);
            Expect.illegalState(old::toArray, "reallocate");
        }
        pe.barrier();
        kind.put(array, 6, 42, pe.next);
        array = pe.heap.reallocate(array, 50_000);
        Expect.equal(42, kind.get(array, 6, pe.previous), "a put just before the move");
        pe.heap.free(array);
    }

    /** Blocks that live through random allocation, reallocation and free keep their bytes, at equal offsets on all PEs. */
    private static void churn(CasePe pe) {
        SplittableRandom random = Bytes.random(7);
        SymmetricByteArray[] live = new SymmetricByteArray[12];
        for (int step = 0; step < 3 * pe.rounds(500); step++) {
            int slot = random.nextInt(live.length);
            int length = 1 + random.nextInt(1 << random.nextInt(15));
            SymmetricByteArray old = live[slot];
            if (old == null) {
                live[slot] = pe.heap.allocateBytes(length, 8L << random.nextInt(8));
            } else {
                byte[] theirs = new byte[(int) old.length()];
                pe.barrier();
                old.get(0, theirs, 0, theirs.length, pe.next);
                Expect.equal(Bytes.pattern(theirs.length, slot, pe.next), theirs, "the next PE's block");
                if (random.nextBoolean()) {
                    pe.heap.free(old);
                    live[slot] = pe.heap.allocateBytes(length);
                    Expect.holds(new byte[length], live[slot], "a new block");
                } else {
                    byte[] kept = Arrays.copyOf(Bytes.of(old), length);
                    live[slot] = pe.heap.reallocate(old, length);
                    Expect.holds(kept, live[slot], "a reallocated block");
                }
            }
            Bytes.fill(live[slot], slot, pe.me);
        }
        Stream.of(live).filter(Objects::nonNull).forEach(pe.heap::free);
    }

    private static void full(CasePe pe) {
        SymmetricLongArray kept = pe.longs(10);
        byte[] model = Bytes.fill(kept, pe.me);
        long tooMany = pe.heap.capacity() + 1;
        Expect.refused(HeapFullException.class, () -> pe.heap.allocateBytes(tooMany), tooMany);
        for (long length : new long[] {tooMany, 1L << 60, 1L << 61, 1L << 62, Long.MAX_VALUE}) {
            Expect.refused(HeapFullException.class, () -> pe.heap.allocateLongs(length));
            Expect.refused(HeapFullException.class, () -> pe.heap.allocateBytes(length));
            Expect.refused(HeapFullException.class, () -> pe.heap.reallocate(kept, length));
        }
        Expect.holds(model, kept, "the block that could not grow");
    }

    private static void asymmetry(CasePe pe) {
        if (pe.n == 1) {
            return;
        }
        boolean odd = pe.me == pe.n - 1;
        SymmetricLongArray first = pe.longs(11);
        SymmetricLongArray second = pe.longs(11);
        Expect.refused(ShmemException.class, () -> pe.heap.allocateBytes(odd ? 1234 : 5678), 1234, 5678);
        Expect.refused(ShmemException.class, () -> pe.heap.allocateBytes(odd ? 0 : 5678), 5678);
        Expect.refused(ShmemException.class, () -> pe.heap.allocateBytes(odd ? -77 : 5678), -77, 5678);
        Expect.refused(ShmemException.class, () -> pe.heap.allocateBytes(odd ? Long.MAX_VALUE : 5678), 5678);
        Expect.refused(ShmemException.class, () -> pe.heap.allocateBytes(8, odd ? 128 : 256), 128, 256);
        Expect.refused(
                ShmemException.class,
                () -> (odd ? ArrayKind.INT : ArrayKind.DOUBLE).allocate(pe.heap, 8),
                "int",
                "double");
        Expect.refused(ShmemException.class, () -> pe.heap.reallocate(first, odd ? 1234 : 5678), 1234, 5678);
        Expect.refused(ShmemException.class, () -> pe.heap.free(odd ? first : second));
        Expect.refused(ShmemException.class, odd ? () -> pe.heap.free(first) : () -> pe.heap.allocateLongs(11));
    }

    private static void misuse(CasePe pe) {
        SymmetricLongArray array = pe.heap.allocateLongs(4);
        Expect.illegalArgument(() -> pe.heap.allocateInts(-3), -3);
        Expect.illegalArgument(() -> pe.heap.reallocate(array, -3), -3);
        for (long alignment : new long[] {0, 4, 24, -8, 1L << 40}) {
            Expect.illegalArgument(() -> pe.heap.allocateInts(1, alignment), alignment);
        }
        Expect.illegalArgument(() -> pe.heap.free(array.slice(0, 3)), "slice");
        Expect.illegalArgument(() -> pe.heap.reallocate(array.slice(1, 3), 9), "slice");
        pe.heap.free(array);
        Expect.illegalState(() -> pe.heap.free(array), "freed");
    }
}
