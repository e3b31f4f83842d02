package io.jshmem;

/** Thrown when a wait with a time limit reaches it. The job can continue. */
public final class ShmemTimeoutException extends ShmemException {
    /** Creates an exception with a message. */
    public ShmemTimeoutException(String message) {
        super(message);
    }
}
