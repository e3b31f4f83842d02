package io.jshmem;

/** A hint about the use of an allocation. Hints have no effect, since all memory suits every use. */
public enum AllocationHint {
    /** The block is a target of remote atomics. */
    ATOMICS_REMOTE,
    /** The block holds signals. */
    SIGNAL_REMOTE
}
