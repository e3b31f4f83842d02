/** Scatter and gather: a root distributes data to a team, and collects it again. */
@NullMarked
package io.jshmem.scatter;

import org.jspecify.annotations.NullMarked;
