/**
 * {@code --native}: builds and runs the C twin of the benchmarks with the user's OpenSHMEM library. The C sources are
 * this package's resources.
 */
package io.jshmem.bench.twin;
