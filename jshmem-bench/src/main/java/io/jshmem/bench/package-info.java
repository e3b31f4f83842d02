/** The bench command: its options, the choice of benchmarks, and what it prints and writes. */
package io.jshmem.bench;
