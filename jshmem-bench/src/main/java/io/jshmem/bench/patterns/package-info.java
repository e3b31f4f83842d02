/** Benchmarks of what lies above the OpenSHMEM routines: layouts, messages, scatter and gather, and team scaling. */
package io.jshmem.bench.patterns;
