package io.jshmem.fabric.binding;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers. Several providers install their own when they load or open an endpoint. The JVM uses SIGSEGV
 * for null checks and stack overflows, so another handler for it would end the process.
 */
final class SignalGuard {
    /** Providers leave the real-time signals alone, which start here. */
    private static final int SIGNALS = 32;

    private SignalGuard() {}

    /** Runs an action, and then restores the handlers that it has replaced. One runs at a time, so none saves a provider's handler. */
    static synchronized <T> T around(Supplier<T> action) {
        MemorySegment sigaction = Downcalls.libc("sigaction");
        try (Arena arena = Arena.ofConfined()) {
            NativeStruct[] before = handlers(sigaction, arena);
            try {
                return action.get();
            } finally {
                NativeStruct[] after = handlers(sigaction, arena);
                for (int signal = 1; signal < SIGNALS; signal++) {
                    if (after[signal].get("sa_handler") != before[signal].get("sa_handler")) {
                        Downcalls.callInt(sigaction, signal, before[signal].address(), 0);
                    }
                }
            }
        }
    }

    private static NativeStruct[] handlers(MemorySegment sigaction, Arena arena) {
        NativeStruct[] handlers = new NativeStruct[SIGNALS];
        for (int signal = 1; signal < SIGNALS; signal++) {
            handlers[signal] = NativeStruct.allocate(StructLayouts.SIGACTION, arena);
            Downcalls.callInt(sigaction, signal, 0, handlers[signal].address());
        }
        return handlers;
    }
}
