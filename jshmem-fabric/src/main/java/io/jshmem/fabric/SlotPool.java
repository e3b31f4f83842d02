package io.jshmem.fabric;

import io.jshmem.ShmemException;
import io.jshmem.fabric.binding.MessageEndpoint;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Says what each slot of the registered memory is used for. All peers share the slots, so their number does not grow with the
 * job.
 *
 * <pre>
 * | receive slots | send slots | one slot for the messages that are injected |
 * </pre>
 */
final class SlotPool {
    /** The protocol writes bulk data in multiples of 61 KiB, which over {@code tcp} fill the kernel's largest packet. The spare bytes take headers. */
    static final int SLOT_BYTES = (61 << 10) + 320;

    static final int RECEIVE_SLOTS = 40;
    static final int SEND_SLOTS = 20;
    static final int INJECT_SLOT = RECEIVE_SLOTS + SEND_SLOTS;
    static final int SLOTS = INJECT_SLOT + 1;
    static final int NONE = -1;

    final ByteBuffer memory;

    private final MessageEndpoint endpoint;
    private final int[] unposted = new int[RECEIVE_SLOTS];
    private int unpostedCount;

    /** A stack, so that a send takes the slot that is most likely in the cache. */
    private final int[] free = new int[SEND_SLOTS];

    private int freeCount;
    private final @Nullable FabricStream[] senders = new FabricStream[SEND_SLOTS];

    /** Streams get send slots in the order in which they found none, so that long transfers starve no other peer. */
    private final ArrayDeque<FabricStream> waiting = new ArrayDeque<>();

    SlotPool(MessageEndpoint endpoint) {
        this.endpoint = endpoint;
        this.memory = endpoint.pool();
        for (int slot = 0; slot < RECEIVE_SLOTS; slot++) {
            repost(slot);
        }
        for (int slot = RECEIVE_SLOTS; slot < INJECT_SLOT; slot++) {
            releaseSendSlot(slot);
        }
    }

    static int offset(int slot) {
        return slot * SLOT_BYTES;
    }

    static boolean isForReceives(int slot) {
        return slot < RECEIVE_SLOTS;
    }

    /** Gives back a receive slot, which the next {@link #postReceives} posts. */
    void repost(int slot) {
        unposted[unpostedCount++] = slot;
    }

    /** Posts the receive slots that have been given back, and tells whether the provider took them all. */
    boolean postReceives() {
        for (; unpostedCount > 0; unpostedCount--) {
            int slot = unposted[unpostedCount - 1];
            FabricHeader.erase(memory, offset(slot));
            int status = endpoint.receive(slot);
            if (status == MessageEndpoint.BUSY) {
                return false;
            }
            if (status != MessageEndpoint.STARTED) {
                throw new ShmemException("fi_recv: " + endpoint.describe(status));
            }
        }
        return true;
    }

    /** Gives a stream a send slot through {@link FabricStream#onSendSlot}, at once or when it is that stream's turn. */
    void requestSendSlot(FabricStream stream) {
        if (freeCount > 0) {
            grant(free[--freeCount], stream);
        } else {
            waiting.addLast(stream);
        }
    }

    void releaseSendSlot(int slot) {
        FabricStream next = waiting.pollFirst();
        senders[slot - RECEIVE_SLOTS] = next;
        if (next == null) {
            free[freeCount++] = slot;
        } else {
            grant(slot, next);
        }
    }

    private void grant(int slot, FabricStream stream) {
        senders[slot - RECEIVE_SLOTS] = stream;
        stream.onSendSlot(slot);
    }

    void onSendCompleted(int slot) {
        if (senders[slot - RECEIVE_SLOTS] != null) {
            releaseSendSlot(slot);
        }
    }

    /** The provider may report more about a failed send, so its slot is never used again. The job is about to end anyway. */
    void onSendFailed(int slot, String cause) {
        FabricStream sender = senders[slot - RECEIVE_SLOTS];
        senders[slot - RECEIVE_SLOTS] = null;
        if (sender != null) {
            sender.fail(cause);
        }
    }

    boolean hasFreeSendSlot() {
        return freeCount > 0;
    }

    boolean hasSendsInFlight() {
        return freeCount < SEND_SLOTS;
    }
}
