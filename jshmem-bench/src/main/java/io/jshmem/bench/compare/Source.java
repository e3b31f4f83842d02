package io.jshmem.bench.compare;

import io.jshmem.bench.result.Results;

/** One column of a comparison: a set of results and the name that the reader sees. */
public record Source(String label, Results results) {}
