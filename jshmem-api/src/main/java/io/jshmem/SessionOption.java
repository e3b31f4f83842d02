package io.jshmem;

/** A hint for a {@linkplain Context#startSession(SessionOption...) session}. */
public enum SessionOption {
    /** Prefers message rate to latency: between hosts, signals are coalesced into packets, as small puts are. */
    BATCH
}
