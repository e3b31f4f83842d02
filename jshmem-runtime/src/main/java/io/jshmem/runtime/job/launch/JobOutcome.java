package io.jshmem.runtime.job.launch;

import java.util.Optional;

/**
 * How a job ended.
 *
 * @param failure names the PE or host, and the cause; empty after a clean end or a global exit
 */
public record JobOutcome(int status, Optional<String> failure) {
    public static final int FAILED = 1;

    /** The command line, a file that it names or a setting is wrong, and no PE was started. */
    public static final int USAGE = 2;

    public static final int TIMED_OUT = 124;
    public static final int INTERRUPTED = 130;

    static JobOutcome of(int status) {
        return new JobOutcome(status, Optional.empty());
    }

    static JobOutcome failed(int status, String failure) {
        return new JobOutcome(status, Optional.of(failure));
    }
}
