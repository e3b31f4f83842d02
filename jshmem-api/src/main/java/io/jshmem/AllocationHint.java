package io.jshmem;

/** Advice on how a block will be used. All memory serves every use equally well, so hints change nothing. */
public enum AllocationHint {
    /** The block is a target of remote atomics. */
    ATOMICS_REMOTE,
    /** The block holds signals. */
    SIGNAL_REMOTE
}
