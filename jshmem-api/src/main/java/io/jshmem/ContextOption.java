package io.jshmem;

/** A promise about how a {@link Context} is used. Contexts are safe and equally fast with or without them. */
public enum ContextOption {
    /** One thread at a time uses the context. */
    SERIALIZED,
    /** Only the creating thread uses the context. */
    PRIVATE,
    /** Fence and quiet on the context need not cover local stores. */
    NOSTORE
}
