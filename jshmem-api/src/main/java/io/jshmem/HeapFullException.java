package io.jshmem;

/** Thrown on every PE when an allocation does not fit. The heap is unchanged, and the job can continue. */
public final class HeapFullException extends ShmemException {
    /** Creates an exception with a message. */
    public HeapFullException(String message) {
        super(message);
    }
}
