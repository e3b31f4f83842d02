/** The transport between hosts. It assembles the protocol, the stream transports and the progress thread. */
package io.jshmem.runtime.network;
