/** The algorithms of the collectives, and their selection. They use only one-sided operations, so they run on any transport. */
package io.jshmem.runtime.collective;
