/** How a PE learns who it is, meets the other PEs and hears that the job has ended. */
package io.jshmem.runtime.job.bootstrap;
