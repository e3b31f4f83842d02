package io.jshmem.runtime.job.launch;

import java.io.IOException;

/** Receives the output of PEs. It is called from many threads, and may block to slow a PE down. */
public interface OutputSink {
    /** Used in place of a PE's number for text about the whole job. */
    int LAUNCHER = -1;

    /** A PE's standard output or standard error. */
    enum Stream {
        OUT,
        ERR
    }

    /**
     * Receives whole lines, except for a stream's unfinished last line, a line longer than 1 MiB, and PE 0's prompts.
     *
     * @throws IOException to abort the job
     */
    void write(int pe, Stream stream, byte[] text) throws IOException;
}
