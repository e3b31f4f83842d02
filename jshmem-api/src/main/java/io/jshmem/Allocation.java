package io.jshmem;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One allocation's lifetime, shared by all views of it. */
final class Allocation {
    final Shmem shmem;
    final long offset;
    final long bytes;
    final long alignment;

    /** Null while live. Not volatile: a free that races with an access is an error whichever wins. */
    private @Nullable String whenFreed;

    private long scanPosition;

    /** The locks that live in this block. */
    List<SymmetricLock> locks = List.of();

    Allocation(Shmem shmem, long offset, long bytes, long alignment) {
        this.shmem = shmem;
        this.offset = offset;
        this.bytes = bytes;
        this.alignment = alignment;
    }

    boolean isLive() {
        return whenFreed == null;
    }

    void checkLive() {
        if (whenFreed != null) {
            throw new IllegalStateException(this + " was used " + whenFreed);
        }
    }

    void kill(String when) {
        whenFreed = when;
    }

    /**
     * Returns where an {@code Any} scan starts. Stepping by the golden ratio visits every index evenly, even when calls
     * on several slices of this block take turns, which a plain counter would not.
     */
    long nextTurn(long length) {
        scanPosition += 0x9E3779B97F4A7C15L;
        return Math.unsignedMultiplyHigh(scanPosition, length);
    }

    @Override
    public String toString() {
        return "the block of " + bytes + " bytes at heap offset " + offset;
    }
}
