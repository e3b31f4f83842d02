package io.jshmem.bench.compare;

import io.jshmem.bench.result.Results;

/** One column of a comparison: a set of results and the name that the reader sees. */
public record LabelledResults(String label, Results results) {}
