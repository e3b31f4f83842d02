/** Which PE runs on which host, from hostfiles, host lists and Slurm allocations. Nothing here touches the network. */
package io.jshmem.launcher.placement;
