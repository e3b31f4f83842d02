/** Untyped one-sided operations on shared memory or through a transport, and how threads wait. */
package io.jshmem.runtime.core;
