/** The benchmarks of the OpenSHMEM routines, a class for each category. They use the public API only. */
package io.jshmem.bench.routines;
