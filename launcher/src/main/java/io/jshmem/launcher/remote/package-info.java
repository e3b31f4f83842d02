/**
 * Remote hosts: the agent that starts a host's PEs, the launcher's connection to it, and the ssh or srun command that
 * starts it.
 */
package io.jshmem.launcher.remote;
