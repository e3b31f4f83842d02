package io.jshmem.bench.result;

import com.fasterxml.jackson.annotation.JsonFormat;

/**
 * One point of a row's distribution.
 *
 * @param percent the share of samples at or below {@code ns}, from 0 to 100
 * @param ns the time of one call
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Percentile(double percent, double ns) {
    /** Rejects a point that cannot be plotted. */
    public Percentile {
        if (!(percent >= 0 && percent <= 100)) {
            throw new IllegalArgumentException("a percentile must be between 0 and 100, not " + percent);
        }
        ResultRow.checkTime("a percentile's time", ns);
    }
}
