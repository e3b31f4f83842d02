package io.jshmem;

/** How a signal is updated. */
public enum SignalOp {
    /** Stores the value. */
    SET,
    /** Adds the value, atomically. */
    ADD
}
