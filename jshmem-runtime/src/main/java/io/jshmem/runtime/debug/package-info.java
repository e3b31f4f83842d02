/** The settings {@code check} and {@code stats}, which wrap teams, contexts and waits when they are on, and stall detection. */
package io.jshmem.runtime.debug;
