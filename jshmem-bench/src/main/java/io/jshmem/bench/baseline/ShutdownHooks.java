package io.jshmem.bench.baseline;

import java.util.concurrent.locks.LockSupport;

/** Removes the shutdown hooks that clean up after an interrupted run. */
final class ShutdownHooks {
    private ShutdownHooks() {}

    /** Never returns if the JVM is shutting down, so that a program that its hook has killed is not started again. */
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
