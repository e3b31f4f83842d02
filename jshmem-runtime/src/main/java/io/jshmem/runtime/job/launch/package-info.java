/** Starts a job's PEs as processes, forwards their output, decides how the job ended and leaves nothing behind. */
package io.jshmem.runtime.job.launch;
