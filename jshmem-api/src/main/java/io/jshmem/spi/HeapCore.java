package io.jshmem.spi;

import io.jshmem.ElementType;

/** The collective allocator. Each call first checks that all PEs made the same one, and fails on all or on none. */
public interface HeapCore {
    long MAX_ALIGNMENT = 64L << 20;

    /** Returns the offset of a zeroed block. */
    long allocate(ElementType type, long count, long alignment);

    /** Returns the resized block's offset. */
    long reallocate(long offset, ElementType type, long oldCount, long count, long alignment);

    void free(long offset, ElementType type, long count);

    long capacity();

    long available();
}
