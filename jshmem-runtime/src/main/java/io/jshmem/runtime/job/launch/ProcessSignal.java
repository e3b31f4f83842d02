package io.jshmem.runtime.job.launch;

/** The signals that a job can send to its PEs' processes. */
public enum ProcessSignal {
    /** Makes a JVM print its threads' stacks. */
    QUIT,
    /** Lets a JVM run its shutdown hooks. */
    TERM,
    KILL,
    /** Is meant for the program, and is ignored unless the program has a listener. */
    USR1,
    STOP,
    CONT
}
