/**
 * How a PE learns its number, exchanges data with the other PEs at start-up, and is notified that the job has ended.
 */
package io.jshmem.runtime.job.bootstrap;
