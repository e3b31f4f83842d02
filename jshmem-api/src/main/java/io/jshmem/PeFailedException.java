package io.jshmem;

/** Thrown by {@link Shmem#runThreads} for the first PE that threw. The cause is what it threw. */
public final class PeFailedException extends ShmemException {
    private final int pe;

    PeFailedException(int pe, Throwable cause) {
        super("PE " + pe + " failed: " + cause, cause);
        this.pe = pe;
    }

    /** Returns the number of the PE that failed. */
    public int pe() {
        return pe;
    }
}
