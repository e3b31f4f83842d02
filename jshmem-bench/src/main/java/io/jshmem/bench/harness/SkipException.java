package io.jshmem.bench.harness;

/** Thrown by a benchmark, on every PE, when it cannot run in this job. The run goes on and reports the reason. */
public final class SkipException extends RuntimeException {
    /** Takes the reason, such as {@code needs 2 PEs}. */
    public SkipException(String reason) {
        super(reason);
    }
}
