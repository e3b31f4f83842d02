/** What the operating system grants this process: cores, address space, file sizes and descriptors. */
package io.jshmem.runtime.host;
