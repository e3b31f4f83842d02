package io.jshmem.runtime.host;

import io.jshmem.ShmemException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * Installs handlers for operating-system signals. It uses {@code sun.misc.Signal} by reflection, because javac warns
 * about any direct use.
 */
public final class OsSignals {
    /** The variable that tells HotSpot which signal to use for suspending its threads, in place of SIGUSR2. */
    private static final String SUSPEND_SIGNAL = "_JAVA_SR_SIGNUM";

    /** The numbers that HotSpot accepts there on Linux, but for SIGUSR2's own. */
    private static final String OTHER_SIGNALS = "1[3-9]|[2-5][0-9]|6[0-4]";

    private OsSignals() {}

    /**
     * Runs a listener at each signal with which schedulers warn a job. That is SIGUSR1, and SIGUSR2 unless the JVM needs it
     * for itself.
     */
    public static void listenForWarnings(Runnable listener) {
        listen("USR1", listener);
        if (System.getenv().getOrDefault(SUSPEND_SIGNAL, "").matches(OTHER_SIGNALS)) {
            listen("USR2", listener);
        }
    }

    /**
     * Runs a listener, on a new thread, at each signal of this name, such as USR1. Earlier listeners stay. Processes that this
     * one starts afterwards no longer inherit that the signal is ignored.
     */
    public static void listen(String name, Runnable listener) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            CompletableFuture<Object> earlier = new CompletableFuture<>();
            List<Object> natives = List.of(
                    handlerType.getField("SIG_DFL").get(null),
                    handlerType.getField("SIG_IGN").get(null));
            Object handler = Proxy.newProxyInstance(
                    OsSignals.class.getClassLoader(), new Class<?>[] {handlerType}, (_, method, arguments) -> {
                        if (method.getDeclaringClass() == Object.class) {
                            return method.invoke(listener, arguments);
                        }
                        if (!natives.contains(earlier.join())) {
                            method.invoke(earlier.join(), arguments);
                        }
                        listener.run();
                        return null;
                    });
            earlier.complete(signalType
                    .getMethod("handle", signalType, handlerType)
                    .invoke(null, signalType.getConstructor(String.class).newInstance(name), handler));
        } catch (ReflectiveOperationException e) {
            throw new ShmemException(
                    "this JVM cannot listen for SIG" + name + ": " + Objects.requireNonNullElse(e.getCause(), e), e);
        }
    }
}
