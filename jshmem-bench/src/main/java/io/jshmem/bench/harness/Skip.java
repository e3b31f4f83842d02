package io.jshmem.bench.harness;

/** Thrown by a benchmark, on every PE, when it cannot run in this job. The run goes on and reports the reason. */
public final class Skip extends RuntimeException {
    /** Takes the reason, such as {@code needs 2 PEs}. */
    public Skip(String reason) {
        super(reason);
    }
}
