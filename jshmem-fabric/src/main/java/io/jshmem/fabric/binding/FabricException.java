package io.jshmem.fabric.binding;

import io.jshmem.ShmemException;

/** A call of libfabric has failed. */
public final class FabricException extends ShmemException {
    private final int error;

    FabricException(String message, int error) {
        super(message);
        this.error = error;
    }

    /** Tells whether this is one of the errors that a low {@code ulimit -l} causes. */
    public boolean mayLackLockedMemory() {
        return error == FabricConstants.FI_ENOMEM || error == FabricConstants.FI_EPERM;
    }
}
