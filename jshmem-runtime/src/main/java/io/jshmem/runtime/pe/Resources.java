package io.jshmem.runtime.pe;

import io.jshmem.runtime.boot.Bootstrap;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.core.Transport;
import io.jshmem.runtime.heap.HeapFile;
import io.jshmem.runtime.host.FileClaim;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What a PE holds outside the Java heap, so that every way of ending gives it all back. */
final class Resources implements Bootstrap.Listener {
    final JobState job = new JobState();

    private final AtomicBoolean released = new AtomicBoolean();
    private volatile @Nullable FileClaim claim;
    private volatile @Nullable HeapFile heap;
    private volatile @Nullable Transport transport;
    private volatile @Nullable Instruments instruments;

    void hold(FileClaim claim) {
        this.claim = claim;
    }

    void hold(HeapFile heap) {
        this.heap = heap;
    }

    void hold(Transport transport) {
        this.transport = transport;
    }

    void hold(Instruments instruments) {
        this.instruments = instruments;
    }

    @Override
    public void onAbort(String reason) {
        job.aborted(reason);
        deleteFiles();
    }

    @Override
    public void onGlobalExit(int pe, int status) {
        job.exited(pe, status);
        deleteFiles();
    }

    /** Closes the transport, which writes to the heap, before the heap. Only the first call does anything. */
    void release(Bootstrap bootstrap) {
        if (released.getAndSet(true)) {
            return;
        }
        job.finalized();
        try (bootstrap;
                FileClaim _ = claim;
                HeapFile _ = heap;
                Transport _ = transport;
                Instruments _ = instruments) {
            // Closed in reverse order.
        }
    }

    void keepFilesAtExit() {
        FileClaim files = claim;
        if (files != null) {
            files.keepAtExit();
        }
    }

    private void deleteFiles() {
        FileClaim files = claim;
        if (files != null) {
            files.deleteFiles();
        }
    }
}
