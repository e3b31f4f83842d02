/** Other hosts: the agent that starts a host's PEs, the launcher's end of it, and the ssh or srun command between. */
package io.jshmem.launcher.remote;
