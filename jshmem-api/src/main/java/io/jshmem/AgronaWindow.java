package io.jshmem;

import io.jshmem.spi.AgronaAccess;
import io.jshmem.spi.PeCore;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Makes Agrona buffers. It is a class of its own so that programs which ask for none never load Agrona. */
final class AgronaWindow {
    private AgronaWindow() {}

    static AtomicBuffer of(PeCore core, long offset, long bytes) {
        if (bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "an Agrona buffer holds under 2 GiB, not " + bytes + " bytes; take a slice");
        }
        if (!AgronaAccess.isGranted()) {
            throw new ShmemException(AgronaAccess.refusal("asBuffer()"));
        }
        return new UnsafeBuffer(core.window(offset, (int) bytes));
    }
}
