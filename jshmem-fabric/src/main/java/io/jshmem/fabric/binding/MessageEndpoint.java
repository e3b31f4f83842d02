package io.jshmem.fabric.binding;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A reliable, unconnected endpoint of libfabric, with a pool of registered memory that is divided into equal slots. A message
 * starts at the start of its slot. Only one thread calls at a time, and no call waits.
 *
 * <p>A sender's messages are matched to receives in the order in which they were sent, but they may complete in any order.
 */
public interface MessageEndpoint extends AutoCloseable {
    /** The status of an operation that has started. Any status but this and {@link #BUSY} is an error. */
    int STARTED = 0;

    /** The status of an operation that the provider cannot start yet, as while it connects. */
    int BUSY = -FabricConstants.FI_EAGAIN;

    /** Stands for the slot of a failure that belongs to no operation with a completion. */
    int NO_SLOT = -1;

    /**
     * What to open.
     *
     * @param peers the most addresses that will be inserted
     * @param name the endpoint's name, or empty for one that the provider chooses
     * @param waitable whether to ask the provider for a {@link #waitSet}
     * @param errorQueue whether to give the provider a queue for the errors that {@link #checkHealth} reports
     */
    record Spec(int slots, int slotBytes, int peers, String name, boolean waitable, boolean errorQueue) {}

    /** Receives the outcomes of operations. */
    interface CompletionHandler {
        /** A send or a receive has completed. Only a receive has a size. */
        void onCompletion(int slot, int bytes);

        /** A provider may report the failure of one send several times. */
        void onFailure(int slot, String cause);
    }

    /** Returns all slots, in native byte order. */
    ByteBuffer pool();

    /** Returns the size of the largest message that {@link #inject} takes. */
    int maxInjectBytes();

    /** Returns what a peer must {@linkplain #insert insert} to reach this endpoint. */
    byte[] name();

    /** Returns the address for sends to the endpoint with this name. */
    long insert(byte[] name);

    /** Starts to receive one message from any sender, and returns the status. */
    int receive(int slot);

    /** Starts to send, and returns the status. The slot is in use until its completion. */
    int send(int slot, int bytes, long address);

    /** As {@link #send}, but the slot is free at once, and there is no completion. */
    int inject(int slot, int bytes, long address);

    /** Lets the provider work, reports some outcomes, and tells whether there were any. */
    boolean poll(CompletionHandler handler);

    /** Throws if the provider has reported an error that belongs to no operation. */
    void checkHealth();

    /** Describes a status that is an error. */
    String describe(int status);

    /** Returns what a thread can sleep on until a poll has work, or null if the provider has no such object. */
    @Nullable
    CompletionWaitSet waitSet();

    @Override
    void close();
}
