/** Small applications, one per file, each of which checks its own answer. */
package io.jshmem.bench.kernels;
