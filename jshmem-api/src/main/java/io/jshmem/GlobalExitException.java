package io.jshmem;

/** Thrown on the PEs after {@link Shmem#globalExit} in a job that does not own its JVM, and so cannot exit it. */
public final class GlobalExitException extends ShmemException {
    private final int status;

    /** Creates the exception for a call on {@code pe}. */
    public GlobalExitException(int pe, int status) {
        super("PE " + pe + " ended the job with globalExit(" + status + ")");
        this.status = status;
    }

    /** Returns the status given to {@code globalExit}. */
    public int status() {
        return status;
    }
}
