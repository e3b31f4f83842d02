package io.jshmem;

/** Unwinds the PEs after {@link Shmem#globalExit} where the JVM is not the job's to end. */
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
