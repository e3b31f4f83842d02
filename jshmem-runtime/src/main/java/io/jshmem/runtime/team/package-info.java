/** Teams: their lifetime, the entry to their collectives, collective allocation, and the checks that members agree. */
package io.jshmem.runtime.team;
