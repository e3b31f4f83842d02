/**
 * The seam under the protocol: a {@link io.jshmem.runtime.stream.Carrier} gives each peer an ordered, reliable stream of
 * bytes. {@link io.jshmem.runtime.stream.Braid} makes one carrier of two.
 */
package io.jshmem.runtime.stream;
