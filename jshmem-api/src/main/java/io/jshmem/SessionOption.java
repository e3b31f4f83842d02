package io.jshmem;

/** A hint for a {@linkplain Context#startSession(SessionOption...) session}. */
public enum SessionOption {
    /** Rate matters more than latency: between hosts, signals share datagrams as small puts do. */
    BATCH
}
