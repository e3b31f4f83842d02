package io.jshmem.runtime.heap;

import io.jshmem.HeapFullException;
import java.lang.foreign.MemorySegment;

/** A part of this PE's heap file that allocates zeroed blocks of committed memory. */
public final class HeapRegion {
    private static final long COMMIT_STEP = 64 << 10;

    private final HeapFile file;
    private final String name;
    private final String fix;
    private final long start;
    private final long size;
    private final FirstFitAllocator allocator;

    /** All pages below this offset are committed, and nothing above it has ever been written. */
    private long committed;

    HeapRegion(HeapFile file, long start, long size, String name, String fix) {
        this.file = file;
        this.name = name;
        this.fix = fix;
        this.start = start;
        this.size = size;
        this.allocator = new FirstFitAllocator(start, size);
        this.committed = start;
    }

    public long capacity() {
        return size;
    }

    public synchronized long available() {
        return allocator.available();
    }

    /**
     * Returns the offset of a zeroed block.
     *
     * @throws HeapFullException if the region or the file system has no room; nothing has changed then
     */
    public synchronized long allocate(long bytes, long alignment) {
        if (bytes == 0) {
            return start;
        }
        long offset = allocator.allocate(bytes, alignment);
        if (offset == FirstFitAllocator.NO_ROOM) {
            throw new HeapFullException(
                    name + " has no room for " + bytes + " bytes: of its " + size + " bytes, " + allocator.available()
                            + " are free, in pieces of at most " + allocator.largestFreeRange() + "; " + fix);
        }
        zero(offset, bytes);
        return offset;
    }

    /** Grows a block in place and zeroes the new part, if the bytes after it are free. */
    public synchronized boolean extend(long offset, long oldBytes, long bytes) {
        long held = FirstFitAllocator.roundUp(oldBytes, FirstFitAllocator.GRANULE);
        if (oldBytes == 0 || (bytes > held && !allocator.claim(offset + held, bytes - held))) {
            return false;
        }
        if (bytes > held) {
            zero(offset + held, bytes - held);
        }
        fill(offset + oldBytes, Math.min(bytes, held) - oldBytes);
        return true;
    }

    /** Frees the end of a block, or all of it when {@code bytes} is 0. */
    public synchronized void shrink(long offset, long oldBytes, long bytes) {
        long kept = FirstFitAllocator.roundUp(bytes, FirstFitAllocator.GRANULE);
        allocator.free(offset + kept, Math.max(0, oldBytes - kept));
    }

    public void free(long offset, long bytes) {
        shrink(offset, bytes, 0);
    }

    /** Zeroes a range that has just been allocated. If it cannot be committed, frees it and throws. */
    private void zero(long offset, long bytes) {
        long dirty = Math.min(committed - offset, bytes);
        if (offset + bytes > committed) {
            long end = Math.min(start + size, FirstFitAllocator.roundUp(offset + bytes, COMMIT_STEP));
            try {
                file.commit(committed, end, reached -> committed = reached);
            } catch (HeapFullException e) {
                allocator.free(offset, bytes);
                throw e;
            }
        }
        fill(offset, dirty);
    }

    private void fill(long offset, long bytes) {
        if (bytes > 0) {
            MemorySegment heap = file.segment;
            heap.asSlice(offset, bytes).fill((byte) 0);
        }
    }
}
