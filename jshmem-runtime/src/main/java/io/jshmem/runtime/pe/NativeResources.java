package io.jshmem.runtime.pe;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The resources that a PE holds outside the Java heap, kept in one place so that they are released however the PE ends.
 */
final class NativeResources implements Bootstrap.Listener {
    final JobState job = new JobState();

    private final AtomicBoolean released = new AtomicBoolean();
    // Init sets each of these as soon as it has acquired the resource.
    volatile @Nullable SharedMemoryFileOwner fileOwner;
    volatile @Nullable HeapFile heap;
    volatile @Nullable Transport transport;
    volatile @Nullable DebugInstrumentation instruments;

    @Override
    public void onAbort(String reason) {
        job.aborted(reason);
        deleteFiles();
        sendTrace();
    }

    @Override
    public void onGlobalExit(int pe, int status) {
        job.exited(pe, status);
        deleteFiles();
        sendTrace();
    }

    /** Closes the transport, which writes to the heap, before the heap. Only the first call does anything. */
    void release(Bootstrap bootstrap) {
        if (released.getAndSet(true)) {
            return;
        }
        job.finalized();
        try (bootstrap;
                SharedMemoryFileOwner _ = fileOwner;
                HeapFile _ = heap;
                Transport _ = transport;
                DebugInstrumentation _ = instruments) {
            // Closed in reverse order.
        }
    }

    void keepFilesAtExit() {
        SharedMemoryFileOwner files = fileOwner;
        if (files != null) {
            files.keepAtExit();
        }
    }

    private void sendTrace() {
        DebugInstrumentation started = instruments;
        if (started != null) {
            started.sendTrace();
        }
    }

    private void deleteFiles() {
        SharedMemoryFileOwner files = fileOwner;
        if (files != null) {
            files.deleteFiles();
        }
    }
}
