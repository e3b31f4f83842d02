package io.jshmem.runtime.job.launch;

import java.io.IOException;

/** Takes what PEs print. It is called from many threads, and may block to slow a PE down. */
public interface OutputSink {
    /** Stands for a PE where the text is about the whole job. */
    int LAUNCHER = -1;

    /** A PE's standard output or standard error. */
    enum Stream {
        OUT,
        ERR
    }

    /**
     * Takes whole lines, but for a stream's unfinished last line, a line longer than 1 MiB, and PE 0's prompts.
     *
     * @throws IOException to end the job
     */
    void write(int pe, Stream stream, byte[] text) throws IOException;
}
