/** Scatter and gather: a root deals data out to a team, and collects it again. */
package io.jshmem.scatter;
