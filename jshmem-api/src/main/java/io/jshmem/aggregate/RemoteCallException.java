package io.jshmem.aggregate;

import io.jshmem.ShmemException;

/** The function of an {@link Rpc} threw on the PE that was called. The message has that exception and its stack trace. */
public final class RemoteCallException extends ShmemException {
    private final int pe;

    RemoteCallException(int pe, String stackTrace) {
        super("the function on PE " + pe + " threw " + stackTrace.strip());
        this.pe = pe;
    }

    /** Returns the team's number of the PE on which the function threw. */
    public int pe() {
        return pe;
    }
}
