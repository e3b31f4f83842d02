package io.jshmem.spi;

import java.util.Map;

/** The runtime's entry point, found through {@link java.util.ServiceLoader}. */
public interface RuntimeProvider {
    /** Joins this process to its job, or makes it a job of one PE. */
    PeCore start(Map<String, String> settings);

    /** Prepares a job whose PEs are threads of this JVM. */
    ThreadJob threads(int nPes, Map<String, String> settings);

    /** A job of threads. */
    interface ThreadJob {
        /** Joins the job as {@code pe}; returns when every PE has. */
        PeCore start(int pe);

        /** Makes every PE's waits throw. */
        void abort(String reason);
    }
}
