/**
 * Arrays of 1 to 7 dimensions that are cut into one block per PE. A {@link io.jshmem.array.Distribution} says how, and a
 * {@link io.jshmem.array.DistributedArray} has the operations: patches, ghost cells, collectives and NumPy files. This
 * package uses only jshmem's public API.
 */
@NullMarked
package io.jshmem.array;

import org.jspecify.annotations.NullMarked;
