package io.jshmem;

/** Thrown from waits on every other PE when a PE fails or the job is stopped. The message names the first cause. */
public final class JobAbortedException extends ShmemException {
    /** Creates an exception with a message. */
    public JobAbortedException(String message) {
        super(message);
    }
}
