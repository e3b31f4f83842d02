package io.jshmem.runtime.core;

import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Waiter;
import java.io.IOException;
import java.util.List;

/** The way to the PEs whose heaps are not mapped here. */
public interface Transport extends AutoCloseable {
    /** Returns what other PEs need to reach this one. */
    byte[] address();

    /** Starts to serve, given every PE's address and how the transport's own calls wait. */
    void start(List<byte[]> addresses, Waiter waiter) throws IOException;

    /** Returns a new stream of operations, which takes world PE numbers. */
    ContextCore createContext();

    /** Sends and receives once unless another thread is doing so, and tells whether anything arrived. */
    boolean progress();

    /** Tells whether messages arrived a moment ago, so that more are likely. */
    boolean wasBusy();

    /** Returns how often this PE has had to send data again. */
    long retransmissions();

    /** Deletes the transport's files. Any thread may call it, when the job has ended. */
    void deleteFiles();

    /** Leaves the files to {@link #close}, where otherwise the JVM's exit deletes them too. */
    void keepFilesAtExit();

    @Override
    void close();
}
