/**
 * The seam under the protocol: a {@link io.jshmem.runtime.network.stream.StreamTransport} gives each peer an ordered, reliable stream of
 * bytes. {@link io.jshmem.runtime.network.stream.MultiRailTransport} makes one carrier of two.
 */
package io.jshmem.runtime.network.stream;
