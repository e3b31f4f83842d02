/** The transport between hosts, put together: the protocol, the carriers that the settings ask for, and its one thread. */
package io.jshmem.runtime.network;
