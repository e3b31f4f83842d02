/** A transport on nonblocking TCP sockets: one connection for each pair of PEs that talk, made on first use. */
package io.jshmem.runtime.network.tcp;
