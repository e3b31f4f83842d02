package io.jshmem.bench.harness;

/** How the mean times of the calling PEs become a row's mean. Except for FIRST, all their samples are pooled. */
public enum TimeReduction {
    /** The lead's time. */
    FIRST,
    /** The mean over the calling PEs. */
    MEAN,
    /** The slowest PE's time. */
    SLOWEST,
    /** One over the sum of the PEs' call rates. */
    SUMMED_RATE
}
