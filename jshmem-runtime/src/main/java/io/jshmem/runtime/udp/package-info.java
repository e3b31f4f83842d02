/**
 * The transport between hosts: a small protocol on Aeron's reliable UDP streams, one a peer.
 *
 * <p>All state is guarded by one progress lock, in {@link io.jshmem.runtime.udp.Engine}. Whichever thread waits takes it
 * and drives the embedded media driver; a background thread does so when no other does.
 */
package io.jshmem.runtime.udp;
