/** Scatter and gather: a root distributes data to a team, and collects it again. */
package io.jshmem.scatter;
