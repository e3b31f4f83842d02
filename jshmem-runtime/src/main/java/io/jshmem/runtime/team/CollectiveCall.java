package io.jshmem.runtime.team;

import io.jshmem.ElementType;
import io.jshmem.ReduceOp;
import io.jshmem.spi.CallKind;
import org.jspecify.annotations.Nullable;

/**
 * A collective call, as the two words that members compare.
 *
 * @param signature {@code | detail : 32 | unused : 8 | operator : 8 | type : 8 | kind : 8 |}; the detail is the root, the
 *     low 16 bits of each stride of an all-to-all, or the number of an aggregator
 */
public record CollectiveCall(long signature, long bytes) {
    /** The collectives that a team tells apart. */
    enum Routine {
        BARRIER("barrier or sync"),
        BROADCAST("broadcast"),
        COLLECT("collect"),
        FCOLLECT("fcollect"),
        ALLTOALL("alltoall"),
        REDUCE("reduce"),
        INCLUSIVE_SCAN("inclusive scan"),
        EXCLUSIVE_SCAN("exclusive scan"),
        ALL_GATHER("allGather"),
        GATHER("gather"),
        SCATTER("scatter"),
        ALLOCATE("collective allocation (allocate)"),
        REALLOCATE("collective allocation (reallocate)"),
        FREE("collective allocation (free)"),
        SPLIT("team split"),
        CREATE_MESSENGER("Messenger.create"),
        CREATE_AGGREGATOR("create of an aggregator or Rpc"),
        DRAIN("drain"),
        DESTROY("destroy or close"),
        FINALIZE("finalize");

        private static final Routine[] ALL = values();

        private final String text;

        Routine(String text) {
            this.text = text;
        }

        /** Returns the routine whose ordinal is the low byte of a word. */
        static Routine of(long word) {
            return ALL[(int) (word & 0xFF) % ALL.length];
        }

        static Routine scan(boolean inclusive) {
            return inclusive ? INCLUSIVE_SCAN : EXCLUSIVE_SCAN;
        }

        long with(@Nullable ReduceOp op, @Nullable ElementType type, int detail) {
            long operator = op == null ? 0 : op.ordinal() + 1;
            long element = type == null ? 0 : type.ordinal() + 1;
            return (long) detail << 32 | operator << 16 | element << 8 | ordinal();
        }

        long plain() {
            return ordinal();
        }
    }

    /** Flags of a signature: the data is on the Java heap; the call does not block. */
    static final long JAVA = 1 << 24;

    static final long STARTED = 1 << 25;

    /** A flag of a signature: the call compares its operands itself, and members may differ in all but its kind. */
    static final long SELF_CHECKED = 1 << 26;

    /** Returns the part of a signature that must be equal on all members. */
    static long agreed(long signature) {
        return (signature & SELF_CHECKED) == 0 ? signature : withoutOperands(signature);
    }

    /** Returns the size, or 0 where members may differ in it. */
    static long agreedBytes(long signature, long bytes) {
        return (signature & SELF_CHECKED) == 0 ? bytes : 0;
    }

    private static long withoutOperands(long signature) {
        return switch (Routine.of(signature)) {
            case ALLOCATE, REALLOCATE, FREE -> Routine.ALLOCATE.plain();
            case COLLECT -> signature;
            default -> signature & (JAVA | STARTED | 0xFF);
        };
    }

    /** Returns this call without what members may differ in. */
    public CollectiveCall agreed() {
        return new CollectiveCall(agreed(signature), agreedBytes(signature, bytes));
    }

    Routine kind() {
        return Routine.of(signature);
    }

    /** Returns the call's kind in a profile. */
    CallKind profileKind() {
        return switch (kind()) {
            case BARRIER -> CallKind.BARRIER;
            case BROADCAST -> CallKind.BROADCAST;
            case COLLECT -> CallKind.COLLECT;
            case FCOLLECT -> CallKind.FCOLLECT;
            case ALLTOALL -> CallKind.ALLTOALL;
            case REDUCE -> CallKind.REDUCE;
            case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> CallKind.SCAN;
            case ALL_GATHER -> CallKind.ALL_GATHER;
            case GATHER -> CallKind.GATHER;
            case SCATTER -> CallKind.SCATTER;
            case ALLOCATE, REALLOCATE, FREE, SPLIT -> CallKind.ALLOCATION;
            case CREATE_MESSENGER -> CallKind.CREATE_MESSENGER;
            case CREATE_AGGREGATOR -> CallKind.CREATE_AGGREGATOR;
            case DRAIN -> CallKind.DRAIN;
            case DESTROY -> CallKind.DESTROY;
            case FINALIZE -> CallKind.FINALIZE;
        };
    }

    public boolean isDestroy() {
        return kind() == Routine.DESTROY;
    }

    /** Returns the bytes of the program's data that the call moves. An allocation moves none, whatever its size. */
    long movedBytes() {
        return agreed(signature) == Routine.ALLOCATE.plain() || kind() == Routine.CREATE_MESSENGER ? 0 : bytes;
    }

    @Override
    public String toString() {
        int type = (int) (signature >> 8 & 0xFF) - 1;
        int op = (int) (signature >> 16 & 0xFF) - 1;
        int detail = (int) (signature >> 32);
        StringBuilder text = new StringBuilder((signature & STARTED) != 0 ? "nonblocking " : "").append(kind().text);
        if (op >= 0) {
            text.append(' ').append(ReduceOp.values()[op]);
        }
        if (type >= 0) {
            ElementType element = ElementType.values()[type];
            text.append(" of " + (bytes >> element.shift()) + " " + element + "s");
        }
        if ((signature & JAVA) != 0) {
            text.append(type >= 0 ? " in a Java array" : " of values");
        }
        return text
                + switch (kind()) {
                    case BROADCAST, SCATTER -> " from root " + detail;
                    case GATHER -> " to root " + detail;
                    case DRAIN -> " of aggregator " + detail;
                    default -> detail == 0 ? "" : " with strides " + (detail >>> 16) + " and " + (detail & 0xFFFF);
                };
    }
}
