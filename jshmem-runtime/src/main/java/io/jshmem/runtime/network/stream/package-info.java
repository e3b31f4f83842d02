/**
 * The interface below the protocol: a {@link io.jshmem.runtime.network.stream.StreamTransport} gives each peer an ordered,
 * reliable stream of bytes. {@link io.jshmem.runtime.network.stream.MultiRailTransport} combines two transports into one.
 */
package io.jshmem.runtime.network.stream;
