package io.jshmem.runtime.job.launch;

/** What a job can do to its PEs' processes. */
public enum ProcessSignal {
    /** Makes a JVM print its threads' stacks. */
    QUIT,
    /** Lets a JVM run its shutdown hooks. */
    TERM,
    KILL,
    /** Is for the program, and is ignored unless that listens. */
    USR1,
    STOP,
    CONT
}
