package io.jshmem.spi.shape;

/** Receives the blocks of a walk over a {@link Shape}. */
public interface BlockVisitor {
    /**
     * Moves {@code count} blocks of {@code length} bytes. Block i lies at {@code offset + i * stride} from the layout's
     * origin, and at {@code position + i * positionStride} in the packed form.
     */
    void move(long offset, long stride, long position, long positionStride, long length, long count);

    default void move(long offset, long position, long length) {
        move(offset, length, position, length, length, 1);
    }

    /** Tells whether this copies within the PE, where many short moves that stay in the cache beat a few long ones. */
    default boolean isLocal() {
        return false;
    }
}
