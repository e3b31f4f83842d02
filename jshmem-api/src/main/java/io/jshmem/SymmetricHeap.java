package io.jshmem;

import io.jshmem.spi.HeapCore;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Allocates memory that every PE has a copy of.
 *
 * <p>Allocation, reallocation and free are collectives of the world team that include a {@link Shmem#barrierAll}. Every
 * PE makes the same calls in the same order; if they differ, every PE gets a {@link ShmemException} that names both
 * calls. If a block does not fit, every PE gets a {@link HeapFullException}. An alignment is a power of two from 8 bytes
 * to 64 MiB.
 */
public final class SymmetricHeap {
    private static final long CACHE_LINE = 64;

    private final Shmem shmem;
    private final HeapCore core;
    private int liveLocks;
    private final Set<Allocation> live = ConcurrentHashMap.newKeySet();

    SymmetricHeap(Shmem shmem, HeapCore core) {
        this.shmem = shmem;
        this.core = core;
    }

    /** Allocates {@code length} zeroed bytes, aligned to a cache line. */
    public SymmetricByteArray allocateBytes(long length, AllocationHint... hints) {
        return allocateBytes(length, CACHE_LINE, hints);
    }

    /** Allocates {@code length} zeroed bytes at an address that is a multiple of {@code alignment}. */
    public SymmetricByteArray allocateBytes(long length, long alignment, AllocationHint... hints) {
        Allocation block = allocate(ElementType.BYTE, length, alignment);
        return new SymmetricByteArray(block, block.offset, length, shmem.defaultContext());
    }

    /** Allocates {@code length} zeroed shorts, aligned to a cache line. */
    public SymmetricShortArray allocateShorts(long length, AllocationHint... hints) {
        return allocateShorts(length, CACHE_LINE, hints);
    }

    /** Allocates {@code length} zeroed shorts at an address that is a multiple of {@code alignment}. */
    public SymmetricShortArray allocateShorts(long length, long alignment, AllocationHint... hints) {
        Allocation block = allocate(ElementType.SHORT, length, alignment);
        return new SymmetricShortArray(block, block.offset, length, shmem.defaultContext());
    }

    /** Allocates {@code length} zeroed ints, aligned to a cache line. */
    public SymmetricIntArray allocateInts(long length, AllocationHint... hints) {
        return allocateInts(length, CACHE_LINE, hints);
    }

    /** Allocates {@code length} zeroed ints at an address that is a multiple of {@code alignment}. */
    public SymmetricIntArray allocateInts(long length, long alignment, AllocationHint... hints) {
        Allocation block = allocate(ElementType.INT, length, alignment);
        return new SymmetricIntArray(block, block.offset, length, shmem.defaultContext());
    }

    /** Allocates {@code length} zeroed longs, aligned to a cache line. */
    public SymmetricLongArray allocateLongs(long length, AllocationHint... hints) {
        return allocateLongs(length, CACHE_LINE, hints);
    }

    /** Allocates {@code length} zeroed longs at an address that is a multiple of {@code alignment}. */
    public SymmetricLongArray allocateLongs(long length, long alignment, AllocationHint... hints) {
        Allocation block = allocate(ElementType.LONG, length, alignment);
        return new SymmetricLongArray(block, block.offset, length, shmem.defaultContext());
    }

    /** Allocates {@code length} zeroed floats, aligned to a cache line. */
    public SymmetricFloatArray allocateFloats(long length, AllocationHint... hints) {
        return allocateFloats(length, CACHE_LINE, hints);
    }

    /** Allocates {@code length} zeroed floats at an address that is a multiple of {@code alignment}. */
    public SymmetricFloatArray allocateFloats(long length, long alignment, AllocationHint... hints) {
        Allocation block = allocate(ElementType.FLOAT, length, alignment);
        return new SymmetricFloatArray(block, block.offset, length, shmem.defaultContext());
    }

    /** Allocates {@code length} zeroed doubles, aligned to a cache line. */
    public SymmetricDoubleArray allocateDoubles(long length, AllocationHint... hints) {
        return allocateDoubles(length, CACHE_LINE, hints);
    }

    /** Allocates {@code length} zeroed doubles at an address that is a multiple of {@code alignment}. */
    public SymmetricDoubleArray allocateDoubles(long length, long alignment, AllocationHint... hints) {
        Allocation block = allocate(ElementType.DOUBLE, length, alignment);
        return new SymmetricDoubleArray(block, block.offset, length, shmem.defaultContext());
    }

    /** Allocates {@code length} zeroed elements of a type, aligned to a cache line. */
    public SymmetricArray<?, ?> allocate(ElementType type, long length) {
        return switch (type) {
            case BYTE -> allocateBytes(length);
            case SHORT -> allocateShorts(length);
            case INT -> allocateInts(length);
            case LONG -> allocateLongs(length);
            case FLOAT -> allocateFloats(length);
            case DOUBLE -> allocateDoubles(length);
        };
    }

    /** Allocates {@code length} zeroed elements of the same type as those of {@code array}, aligned to a cache line. */
    public <A extends SymmetricArray<A, ?>> A allocateLike(A array, long length) {
        Allocation block = allocate(array.type, length, CACHE_LINE);
        return array.view(block, block.offset, length, shmem.defaultContext());
    }

    /** Allocates a signal that holds 0. */
    public Signal allocateSignal() {
        return new Signal(allocateLongs(1));
    }

    /** Allocates a lock, which is not held. */
    public SymmetricLock allocateLock() {
        return allocateLocks(1).getFirst();
    }

    /**
     * Allocates locks in one block, at 128 bytes per lock. They are not held, and cannot be freed individually.
     *
     * @see #freeLocks
     */
    public List<SymmetricLock> allocateLocks(int count) {
        SymmetricLongArray words = allocateLongs(count < 0 ? count : (long) count * SymmetricLock.WORDS);
        List<SymmetricLock> locks = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            SymmetricLongArray own = words.slice((long) i * SymmetricLock.WORDS, SymmetricLock.WORDS);
            // Home PEs are assigned round-robin, so that the load of many locks is spread over all PEs.
            locks.add(new SymmetricLock(own, Math.floorMod(liveLocks++, shmem.nPes())));
        }
        words.block.locks = List.copyOf(locks);
        return words.block.locks;
    }

    /**
     * Returns an array of a new length with the old elements, then zeros. The old array and its views become invalid,
     * unless this method throws.
     */
    public <A extends SymmetricArray<A, ?>> A reallocate(A array, long length) {
        Allocation old = checkNotSlice(array);
        Allocation block = track(
                core.reallocate(old.offset, array.type, array.length, length, old.alignment),
                array.type,
                length,
                old.alignment);
        invalidate(old, "after reallocate; use the array that it returned");
        return array.view(block, block.offset, length, array.context);
    }

    /**
     * Frees an array, which must not be a slice. It first waits for this PE's transfers, collectives and messages that
     * still use it.
     */
    public void free(SymmetricArray<?, ?> array) {
        Allocation block = checkNotSlice(array);
        core.free(block.offset, array.type, array.length);
        invalidate(block, "after it was freed");
    }

    /** Frees a signal made by {@link #allocateSignal}. */
    public void free(Signal signal) {
        free(signal.word);
    }

    /** Frees a lock. */
    public void free(SymmetricLock lock) {
        free(lock.words);
        liveLocks--;
    }

    /** Frees all the locks that one call of {@link #allocateLocks} returned. */
    public void freeLocks(List<SymmetricLock> locks) {
        if (locks.isEmpty()) {
            shmem.barrierAll();
            return;
        }
        SymmetricLongArray first = locks.getFirst().words;
        if (locks.stream().anyMatch(lock -> lock.words.block != first.block)
                || first.block.bytes != locks.size() * first.byteSize()) {
            throw new IllegalArgumentException("these " + locks.size()
                    + " locks are not the result of one allocateLocks call; pass the whole list that it returned");
        }
        free(first.view(first.block, first.block.offset, locks.size() * first.length, first.context));
        liveLocks -= locks.size();
    }

    /** Returns the heap's size on each PE, in bytes. */
    public long capacity() {
        shmem.checkOpen();
        return core.capacity();
    }

    /** Returns the bytes not allocated. They need not be contiguous. */
    public long available() {
        shmem.checkOpen();
        return core.available();
    }

    /** Makes sure that no PE waits forever for a lock that this one holds as it finalizes. */
    void abandonLocks() {
        live.forEach(block -> block.locks.forEach(SymmetricLock::abandon));
    }

    void close() {
        live.forEach(block -> invalidate(block, "after finalize"));
    }

    private Allocation allocate(ElementType type, long length, long alignment) {
        shmem.checkOpen();
        return track(core.allocate(type, length, alignment), type, length, alignment);
    }

    private Allocation track(long offset, ElementType type, long length, long alignment) {
        Allocation block = new Allocation(shmem, offset, length << type.shift(), alignment);
        live.add(block);
        return block;
    }

    private void invalidate(Allocation block, String when) {
        block.kill(when);
        live.remove(block);
    }

    private Allocation checkNotSlice(SymmetricArray<?, ?> array) {
        Allocation block = array.block;
        if (array.offsetIn(shmem) != block.offset || array.byteSize() != block.bytes) {
            throw new IllegalArgumentException(array + " is a slice of " + block + "; pass the whole array");
        }
        return block;
    }
}
