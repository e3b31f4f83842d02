package io.jshmem.runtime.host;

import java.nio.file.Path;

/** The process that started this one. For a PE that is its launcher or agent. */
public final class ParentProcess {
    private ParentProcess() {}

    /** Returns whether a signal has stopped it. Without Linux's /proc the answer is no. */
    public static boolean isStopped() {
        String pid = ProcFiles.word(Path.of("/proc/self/status"), "PPid:");
        return ProcFiles.word(Path.of("/proc", pid, "status"), "State:").equals("T");
    }
}
