/** The control plane: authenticated connections that carry exchanges, failures and output, never a program's data. */
package io.jshmem.runtime.job.control;
