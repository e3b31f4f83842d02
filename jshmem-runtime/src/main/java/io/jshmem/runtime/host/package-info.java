/**
 * The host and its operating system: CPUs, memory and other limits, network interfaces, signals, threads and
 * shared-memory files.
 */
package io.jshmem.runtime.host;
