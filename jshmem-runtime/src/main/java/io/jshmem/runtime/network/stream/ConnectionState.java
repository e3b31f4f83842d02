package io.jshmem.runtime.network.stream;

/** What is known about the way to a peer. Only {@link #OPEN} and {@link #BROKEN} last; the rest keep trying. */
public enum ConnectionState {
    CONNECTING,
    OPEN,
    /** Nothing has come through for so long that a firewall is the likely cause. */
    BLOCKED,
    /** Small packets come through, but not those of the interface's MTU. */
    NARROW,
    /** Not opened, because one end has as many streams as its memory allows. */
    SPARED,
    /** It was open, and bytes may have been lost. */
    BROKEN
}
