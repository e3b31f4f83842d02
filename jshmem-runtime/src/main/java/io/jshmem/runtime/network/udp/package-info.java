/** A transport on Aeron's reliable UDP streams, one in each direction, with a media driver embedded in each PE. */
package io.jshmem.runtime.network.udp;
