package io.jshmem.runtime.core;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Waiter;
import java.util.List;

/** The way to the PEs whose heaps are not mapped here. */
public interface Transport extends AutoCloseable {
    /** Returns what other PEs need to reach this one. */
    byte[] address();

    /** Starts to serve, given every PE's address and how the transport's own calls wait. */
    void start(List<byte[]> addresses, Waiter waiter);

    /** Returns a new stream of operations, which takes world PE numbers. */
    ContextCore createContext();

    /** Sends and receives once unless another thread is doing so, and tells whether anything arrived. */
    boolean progress();

    /** Leaves progress to the background thread for a while, and tells whether the network was busy a moment ago. */
    boolean rest();

    /** Deletes the transport's files. Any thread may call it, when the job has ended. */
    void deleteFiles();

    @Override
    void close();
}
