package io.jshmem.runtime.network;

import io.jshmem.runtime.core.Backoff;
import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.heap.AccumulateLock;
import io.jshmem.runtime.host.SharedMemoryFileOwner;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.job.bootstrap.ThreadBootstrap;
import io.jshmem.runtime.network.stream.EndpointAddress;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.ContextCore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One PE's transport on loopback, joined to others by hand so that one of them can be a stranger. */
final class End implements AutoCloseable, Bootstrap.Listener {
    final MemorySegment heap;
    final JobState job = new JobState();
    final NetworkTransport transport;
    private final SharedMemoryFileOwner claim;

    /** Takes settings written as {@code name=value}, with spaces between. */
    End(ThreadBootstrap meeting, int pe, long heapBytes, String settings) {
        this.heap = Arena.ofAuto().allocate(heapBytes + AccumulateLock.BYTES, 64);
        Settings loaded = Settings.load(Stream.of(settings.split(" "))
                .collect(Collectors.toMap(one -> one.split("=")[0], one -> one.split("=")[1])));
        Bootstrap bootstrap = meeting.join(pe, this);
        try {
            this.claim = SharedMemoryFileOwner.open(
                    loaded.shmDirectory(), bootstrap.identity().jobId(), "end" + System.nanoTime());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            this.transport =
                    new NetworkTransport(loaded, bootstrap, bootstrap.identity().address(), true, claim, heap, job);
        } catch (RuntimeException e) {
            claim.close();
            throw e;
        }
    }

    End(ThreadBootstrap meeting, int pe, String settings) {
        this(meeting, pe, 4096, settings);
    }

    /** Starts to serve a job whose PEs are at these ends' addresses. */
    ContextCore start(End... pes) throws IOException {
        transport.start(Stream.of(pes).map(end -> end.transport.address()).toList(), new Backoff(job, transport, 2), 1);
        return transport.createContext();
    }

    EndpointAddress address() {
        return EndpointAddress.decode(transport.address());
    }

    boolean isUntouched() {
        return heap.mismatch(Arena.ofAuto().allocate(heap.byteSize())) == -1;
    }

    @Override
    public void onAbort(String reason) {}

    @Override
    public void onGlobalExit(int pe, int status) {}

    @Override
    public void close() {
        transport.close();
        claim.close();
    }
}
