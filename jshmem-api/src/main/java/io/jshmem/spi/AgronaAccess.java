package io.jshmem.spi;

import io.jshmem.ShmemException;
import org.agrona.DirectBuffer;

/** Checks for the JVM flag without which Agrona's buffers fail with an obscure error. */
public final class AgronaAccess {
    private AgronaAccess() {}

    /** Tells whether Agrona can reach the JDK's internals. */
    public static boolean isGranted() {
        return Object.class.getModule().isExported("jdk.internal.misc", DirectBuffer.class.getModule());
    }

    /** Throws, naming the flag and {@code purpose}, unless {@link #isGranted}. */
    public static void require(String purpose) {
        Module agrona = DirectBuffer.class.getModule();
        if (!isGranted()) {
            throw new ShmemException(purpose + " needs the JVM flag --add-opens java.base/jdk.internal.misc="
                    + (agrona.isNamed() ? agrona.getName() : "ALL-UNNAMED") + "; jshmemrun passes it for you");
        }
    }
}
