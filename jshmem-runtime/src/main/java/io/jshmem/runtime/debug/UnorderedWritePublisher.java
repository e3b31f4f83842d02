package io.jshmem.runtime.debug;

import io.jshmem.runtime.debug.UnorderedWriteTable.Entry;
import io.jshmem.runtime.profile.CallSite;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/**
 * Publishes this PE's unordered writes in the table of each target PE. An entry is erased as late as possible: when this PE
 * could next tell another PE of the fence or the quiet. So a read that comes too early is detected regardless of timing. PE
 * numbers are those of the world team.
 */
final class UnorderedWritePublisher {
    static final int EVERY_PE = -1;

    /** The first writes to a PE keep their slots and call sites. Later ones, which may be the flag, share the other slots. */
    private static final int KEPT_SLOTS = UnorderedWriteTable.SLOTS / 2;

    private static final int KEPT = (1 << KEPT_SLOTS) - 1;

    /** The entries published to one PE. The masks have a bit for each slot. */
    private static final class Target {
        final Object[] contexts = new Object[UnorderedWriteTable.SLOTS];
        int published;
        int fenced;
        int complete;
        int turn;

        int slotsOf(Object context) {
            int slots = 0;
            for (int slot = 0; slot < contexts.length; slot++) {
                slots |= context.equals(contexts[slot]) ? 1 << slot : 0;
            }
            return slots & published;
        }
    }

    private final UnorderedWriteTable table;
    private final int myPe;
    private final Map<Integer, Target> targets = new HashMap<>();
    private final BitSet withComplete = new BitSet();

    /** Whether some PE may not yet see the last change. */
    private boolean unsettled;

    /** The PE, if any, on which a complete write was erased with no wait. */
    private int erasedOn = EVERY_PE;

    private long writes;

    UnorderedWritePublisher(UnorderedWriteTable table, int myPe) {
        this.table = table;
        this.myPe = myPe;
    }

    /** Runs ahead of a write. One that {@code needsQuiet} may still be on its way when its call returns. */
    synchronized void beforeWrite(Object context, int pe, long offset, long bytes, boolean needsQuiet) {
        if (eraseComplete(_ -> true, pe)) {
            settle();
        }
        if (pe == myPe || bytes == 0) {
            return;
        }
        Target target = targets.computeIfAbsent(pe, _ -> new Target());
        erase(pe, target, target.fenced & target.slotsOf(context));
        int slot = Integer.numberOfTrailingZeros(~target.published);
        boolean kept = needsQuiet && slot < KEPT_SLOTS;
        if (kept || (target.published & KEPT) != 0) {
            slot = kept ? slot : KEPT_SLOTS + (target.turn++ & (KEPT_SLOTS - 1));
            int site = kept ? table.number(CallSite.here()) : UnorderedWriteTable.NO_SITE;
            table.publish(pe, slot, new Entry(++writes, offset, offset + bytes, site));
            target.contexts[slot] = context;
            target.published |= 1 << slot;
            target.fenced &= ~(1 << slot);
            unsettled = true;
        }
    }

    synchronized void afterFence(Object context) {
        targets.values().forEach(target -> target.fenced |= target.slotsOf(context));
    }

    synchronized void afterQuiet(Object context, int onlyPe) {
        targets.forEach((pe, target) -> {
            if (onlyPe == EVERY_PE || onlyPe == pe) {
                target.complete |= target.slotsOf(context);
                withComplete.set(pe, target.complete != 0);
            }
        });
    }

    /** Erases the complete writes to the chosen PEs, waits until all PEs see that, and tells whether any entry is left. */
    synchronized boolean publish(IntPredicate chosen) {
        eraseComplete(chosen, EVERY_PE);
        settle();
        targets.values().removeIf(target -> target.published == 0);
        return !targets.isEmpty();
    }

    /** Erases all complete writes, and if there were any waits until all PEs see that. */
    synchronized void publishComplete() {
        if (eraseComplete(_ -> true, EVERY_PE)) {
            settle();
        }
    }

    /** Tells whether an erasure may be on its way to another PE than {@code next}, which sees the erasure in order anyway. */
    private boolean eraseComplete(IntPredicate chosen, int next) {
        boolean elsewhere = erasedOn != EVERY_PE && erasedOn != next;
        for (int pe = withComplete.nextSetBit(0); pe >= 0; pe = withComplete.nextSetBit(pe + 1)) {
            if (chosen.test(pe)) {
                Target target = Objects.requireNonNull(targets.get(pe));
                erase(pe, target, target.complete);
                withComplete.clear(pe);
                elsewhere |= pe != next;
                erasedOn = pe;
            }
        }
        return elsewhere;
    }

    private void erase(int pe, Target target, int slots) {
        if (slots != 0) {
            table.erase(pe, slots);
            target.published &= ~slots;
            target.complete &= ~slots;
            unsettled = true;
        }
    }

    private void settle() {
        if (unsettled) {
            table.quiet();
            unsettled = false;
            erasedOn = EVERY_PE;
        }
    }
}
