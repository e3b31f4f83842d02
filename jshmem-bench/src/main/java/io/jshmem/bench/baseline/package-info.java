/**
 * {@code --native}: builds and runs the native baseline of the benchmarks with the user's OpenSHMEM library. The C sources are
 * this package's resources.
 */
package io.jshmem.bench.baseline;
