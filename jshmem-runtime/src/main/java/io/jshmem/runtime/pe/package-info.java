/** Internal: starts a PE, wires its parts together and finalizes it. */
package io.jshmem.runtime.pe;
