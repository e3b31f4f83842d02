/**
 * How a job starts and ends: {@code launch} starts its processes, {@code bootstrap} joins a PE to its job, and {@code control}
 * has the connections that both use.
 */
package io.jshmem.runtime.job;
