package io.jshmem.spi;

import org.agrona.DirectBuffer;

/** Checks for the JVM flag without which Agrona's buffers fail with an obscure error. */
public final class AgronaAccess {
    private AgronaAccess() {}

    /** Tells whether Agrona can reach the JDK's internals. */
    public static boolean isGranted() {
        return Object.class.getModule().isExported("jdk.internal.misc", DirectBuffer.class.getModule());
    }

    /** Returns the message for something that cannot work unless {@link #isGranted}. */
    public static String refusal(String purpose) {
        Module agrona = DirectBuffer.class.getModule();
        return purpose + " needs the JVM flag --add-opens java.base/jdk.internal.misc="
                + (agrona.isNamed() ? agrona.getName() : "ALL-UNNAMED") + "; jshmemrun passes it for you";
    }
}
