/** Internal: where a layout's bytes lie, and the loops that move them. */
package io.jshmem.spi.shape;
