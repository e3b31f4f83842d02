/**
 * The binding to libfabric 1.17 and later, on 64-bit Linux. All native calls and all C types of jshmem are in this package.
 */
package io.jshmem.fabric.binding;
