/** The setting {@code check}, which wraps teams and contexts when it is on, and stall detection. */
package io.jshmem.runtime.debug;
