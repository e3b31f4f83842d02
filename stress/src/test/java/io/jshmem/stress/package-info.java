/** Races between two PEs, run by jcstress. Each actor is a thread of one PE. */
package io.jshmem.stress;
