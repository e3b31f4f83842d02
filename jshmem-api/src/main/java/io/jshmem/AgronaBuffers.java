package io.jshmem;

import io.jshmem.spi.AgronaAccess;
import io.jshmem.spi.PeCore;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Creates Agrona buffers. It is a separate class, so that programs that use none never load Agrona. */
final class AgronaBuffers {
    private AgronaBuffers() {}

    static AtomicBuffer of(PeCore core, long offset, long bytes) {
        if (bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "an Agrona buffer must be smaller than 2 GiB, but the array has " + bytes + " bytes; take a slice");
        }
        if (!AgronaAccess.isGranted()) {
            throw new ShmemException(AgronaAccess.refusal("asBuffer()"));
        }
        return new UnsafeBuffer(core.window(offset, (int) bytes));
    }
}
