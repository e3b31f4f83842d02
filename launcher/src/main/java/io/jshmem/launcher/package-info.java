/** The {@code jshmemrun} command: reads the command line, finds the program and the hosts, and runs the job. */
package io.jshmem.launcher;
