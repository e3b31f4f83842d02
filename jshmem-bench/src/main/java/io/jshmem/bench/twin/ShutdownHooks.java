package io.jshmem.bench.twin;

import java.util.concurrent.locks.LockSupport;

/** Takes back the hooks that clean up after an interrupted run. */
final class ShutdownHooks {
    private ShutdownHooks() {}

    /** Never returns if the JVM is ending, so that a program ended by its hook is not started again. */
    static void remove(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException ending) {
            while (true) {
                LockSupport.park();
            }
        }
    }
}
