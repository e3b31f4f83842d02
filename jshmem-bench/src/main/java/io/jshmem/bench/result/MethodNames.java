package io.jshmem.bench.result;

/**
 * Names of timed regions, as they appear in {@link ResultRow#method()}. Only rows of one method are compared, so a name
 * keeps its meaning for ever. A benchmark whose region is none of these names its own.
 */
public final class MethodNames {
    /**
     * Calls back to back, each complete before the next: a put, a nonblocking call or an atomic that returns nothing is
     * followed by a quiet. For a collective, PE 0's time with nothing between the calls.
     */
    public static final String LATENCY = "latency";

    /** Many calls from one PE at advancing offsets, then one quiet; the time of one call. */
    public static final String BANDWIDTH = "bw";

    /** {@link #BANDWIDTH} in both directions at once; the time of one call on one PE. */
    public static final String TWO_WAY_BANDWIDTH = "bibw";

    /** {@link #BANDWIDTH} from each PE of the lower half to one of the upper half; one over the summed call rate. */
    public static final String MESSAGE_RATE = "rate";

    /** A round trip: a PE writes, its partner sees the write and writes back. */
    public static final String PING_PONG = "pingpong";

    /** Every PE calls on the same element or lock; the time of one call on one PE. */
    public static final String CONTENDED = "contended";

    /** Many times a put and a fence, then one quiet; the time of one put and fence. */
    public static final String FENCED = "fenced";

    /** Atomics on distinct elements of a partner, with no quiet in the timed region. */
    public static final String DISTINCT = "distinct";

    /** Atomics on a random PE that may be the caller; a quiet follows only add, compare-swap and nonblocking fetch. */
    public static final String RANDOM_PE = "random_pe";

    /** Each collective call timed alone, with an untimed barrier between calls; the mean over PEs. */
    public static final String SEPARATED = "separated";

    /** Each collective call timed alone, after an untimed rewrite of its source and a barrier; the slowest PE's time. */
    public static final String LAST_PE = "last_pe";

    /** Many blocking puts to one place, with no quiet in the timed region. */
    public static final String UNQUIETED = "unquieted";

    /** The kernel of a program in a job of its own, with no warm-up; the slowest PE's time. */
    public static final String FRESH_KERNEL = "fresh_kernel";

    /** The command that runs such a job, from the launcher's start to its exit. */
    public static final String WHOLE_COMMAND = "whole_command";

    private MethodNames() {}
}
