/**
 * Warm-up, sampling and verification, once for all benchmarks. A {@link io.jshmem.bench.harness.Category} lists
 * {@link io.jshmem.bench.harness.Benchmark}s; each says what is timed with a {@link io.jshmem.bench.harness.Trial}.
 */
package io.jshmem.bench.harness;
