package io.jshmem.runtime.network.stream;

import java.io.IOException;
import java.nio.channels.Selector;

/** What the progress thread sleeps on, without the lock, after {@link StreamTransport#prepareForSleep}. */
public interface WaitSet {
    /** Sleeps for at most this long, and tells whether the network ended the sleep. */
    boolean await(long limitMs) throws IOException;

    /** Ends the current sleep, or else the next one. Any thread may call it. */
    void wake();

    static WaitSet of(Selector selector) {
        return new WaitSet() {
            @Override
            public boolean await(long limitMs) throws IOException {
                return selector.select(_ -> {}, limitMs) > 0;
            }

            @Override
            public void wake() {
                selector.wakeup();
            }
        };
    }
}
