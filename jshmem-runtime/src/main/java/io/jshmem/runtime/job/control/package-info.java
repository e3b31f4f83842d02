/** The control plane: authenticated TCP connections that carry exchanges, failures and output, never a program's data. */
package io.jshmem.runtime.job.control;
