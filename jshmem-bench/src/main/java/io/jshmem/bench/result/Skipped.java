package io.jshmem.bench.result;

/** A benchmark that was asked for and did not run, and the reason. */
public record Skipped(String category, String routine, String method, String reason) {}
