/**
 * One-sided operations as messages on a stream of bytes to each peer: batching, requests and answers, and applying them.
 * It knows no socket and no thread.
 *
 * <p>All state, the transport's too, is guarded by one lock, in {@link io.jshmem.runtime.network.protocol.ProtocolEngine}.
 * Whichever thread waits takes it and runs a round of work.
 */
package io.jshmem.runtime.network.protocol;
