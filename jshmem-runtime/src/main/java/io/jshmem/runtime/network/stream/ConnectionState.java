package io.jshmem.runtime.network.stream;

/** The state of the connection to a peer. In all states but {@link #OPEN} and {@link #BROKEN} it may still open. */
public enum ConnectionState {
    CONNECTING,
    OPEN,
    /** Nothing has come through for so long that a firewall is the likely cause. */
    BLOCKED,
    /** Small packets come through, but not those of the interface's MTU. */
    MTU_BLACK_HOLE,
    /** Not opened, because one end has as many streams as its memory allows, or has lost the directory for their buffers. */
    OVER_BUDGET,
    /** It was open, and bytes may have been lost. */
    BROKEN
}
