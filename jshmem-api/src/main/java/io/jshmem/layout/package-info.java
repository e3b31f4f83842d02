/**
 * Data that is not contiguous. A {@link io.jshmem.layout.Layout} says where the bytes lie, as MPI's derived datatypes
 * do, and {@link io.jshmem.layout.Layouts} puts and gets with a layout on each side.
 */
@NullMarked
package io.jshmem.layout;

import org.jspecify.annotations.NullMarked;
