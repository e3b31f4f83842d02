/**
 * Internal: what the typed API asks of the runtime, in bytes and heap offsets. Programs must not use this package; it
 * changes between releases.
 */
package io.jshmem.spi;
