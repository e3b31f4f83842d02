/** A PE's heap file, and the allocators that hand out its bytes. */
package io.jshmem.runtime.heap;
