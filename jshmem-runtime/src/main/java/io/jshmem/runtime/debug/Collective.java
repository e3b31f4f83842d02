package io.jshmem.runtime.debug;

import io.jshmem.ReduceOp;
import io.jshmem.spi.ElementType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A collective call, with the arguments that must be equal on all members.
 *
 * @param detail the root of a broadcast, or the low 16 bits of each stride of a strided all-to-all
 */
public record Collective(
        Kind kind, @Nullable ReduceOp op, @Nullable ElementType type, int detail, long bytes) {
    /** The collectives that a team can tell apart. */
    public enum Kind {
        BARRIER_OR_SYNC,
        BROADCAST,
        COLLECT,
        FCOLLECT,
        ALLTOALL,
        REDUCE,
        SCALAR_REDUCE,
        INCLUSIVE_SCAN,
        EXCLUSIVE_SCAN,
        HEAP_CALL_OR_SPLIT,
        SPLIT,
        DESTROY,
        FINALIZE
    }

    static Collective of(Kind kind, int detail, long bytes) {
        return new Collective(kind, null, null, detail, bytes);
    }

    /** Returns all but the size as one word. */
    long signature() {
        long operator = op == null ? 0 : op.ordinal() + 1;
        long element = type == null ? 0 : type.ordinal() + 1;
        return (long) detail << 32 | operator << 16 | element << 8 | kind.ordinal();
    }

    /** Returns the size, or 0 where members may differ in it. */
    long agreedBytes() {
        return kind == Kind.COLLECT ? 0 : bytes;
    }

    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        if (op != null && type != null) {
            return name + " " + op + " of " + (bytes >> type.shift()) + " " + type + "s";
        }
        return name
                + (bytes == 0 ? "" : " of " + bytes + " bytes")
                + (kind == Kind.BROADCAST
                        ? " from root " + detail
                        : detail == 0 ? "" : " with strides " + (detail >>> 16) + " and " + (detail & 0xFFFF));
    }
}
