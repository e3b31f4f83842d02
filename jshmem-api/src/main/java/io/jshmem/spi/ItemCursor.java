package io.jshmem.spi;

import org.jspecify.annotations.Nullable;

/**
 * Where an aggregator's handler is in a run of items from one sender. The fields are public so that the loop over the items, and a
 * handler that asks for the sender, each need one load. Only the thread that runs the handler may read the sender.
 */
public final class ItemCursor {
    /** The index of the next item's first word. */
    public int position;

    /** Where the loop stops. The core lowers it to interrupt the run. */
    public int end;

    public int sender;

    /** The thread that is running the handler, if any. */
    public @Nullable Thread thread;
}
