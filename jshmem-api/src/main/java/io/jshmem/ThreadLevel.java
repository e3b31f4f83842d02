package io.jshmem;

/** OpenSHMEM's thread levels, in rising order. jshmem always provides {@link #MULTIPLE}. */
public enum ThreadLevel {
    /** The program has one thread. */
    SINGLE,
    /** Only the thread that initialized calls the library. */
    FUNNELED,
    /** One thread at a time calls the library. */
    SERIALIZED,
    /** Any threads call the library at once. */
    MULTIPLE
}
