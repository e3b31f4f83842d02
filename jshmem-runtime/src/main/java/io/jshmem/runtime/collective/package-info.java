/** Teams and their collectives, built on the byte core so that they work on any mix of transports. */
package io.jshmem.runtime.collective;
