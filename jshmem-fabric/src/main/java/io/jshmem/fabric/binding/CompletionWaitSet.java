package io.jshmem.fabric.binding;

import static io.jshmem.fabric.binding.FabricConstants.EFD_CLOEXEC;
import static io.jshmem.fabric.binding.FabricConstants.EFD_NONBLOCK;
import static io.jshmem.fabric.binding.FabricConstants.POLLIN;
import static io.jshmem.fabric.binding.StructLayouts.POLLFD;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.jshmem.ShmemException;
import io.jshmem.runtime.network.stream.WaitSet;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Sleeps in {@code poll(2)} on a completion queue's descriptor, which a selector cannot take, and on an {@code eventfd} for
 * wake-ups.
 */
public final class CompletionWaitSet implements WaitSet {
    private static final long EVENT_REVENTS = POLLFD.byteSize() + NativeStruct.offset(POLLFD, "revents");

    private final MemorySegment poll = Downcalls.libc("poll");
    private final MemorySegment read = Downcalls.libc("read");
    private final MemorySegment write = Downcalls.libc("write");
    private final MemorySegment tryWait;
    private final long fabric;
    private final MemorySegment queues;
    private final MemorySegment descriptors;
    private final MemorySegment one;
    private final MemorySegment drained;
    private final int event;
    private boolean armed;
    private boolean closed;

    CompletionWaitSet(NativeStruct fabric, NativeStruct queue, int queueDescriptor, Arena arena) {
        this.fabric = fabric.address();
        this.tryWait = fabric.follow("ops", StructLayouts.OPS_FABRIC).function("trywait");
        this.queues = arena.allocateFrom(JAVA_LONG, queue.address());
        this.one = arena.allocateFrom(JAVA_LONG, 1L);
        this.drained = arena.allocate(JAVA_LONG);
        this.descriptors = arena.allocate(POLLFD, 2);
        this.event = Downcalls.callInt(Downcalls.libc("eventfd"), 0, EFD_NONBLOCK | EFD_CLOEXEC);
        if (event < 0) {
            throw new ShmemException("cannot make an eventfd; raise ulimit -n");
        }
        watch(0, queueDescriptor);
        watch(1, event);
    }

    private void watch(int index, int descriptor) {
        new NativeStruct(POLLFD, descriptors.address() + index * POLLFD.byteSize())
                .set("fd", descriptor)
                .set("events", POLLIN);
    }

    /**
     * Asks the provider to signal its next event, which a card does only on request. This is a call of the endpoint, and the
     * thread that sleeps must make it before each sleep. If the provider has work left, that sleep ends at once.
     */
    public void arm() {
        armed = (int) Downcalls.invoke(tryWait, fabric, queues.address(), 1, 0, 0, 0) == 0;
    }

    @Override
    public boolean await(long limitMs) {
        if (!armed) {
            return true;
        }
        int ready = (int) Downcalls.invoke(poll, descriptors.address(), 2, limitMs, 0, 0, 0);
        if (ready > 0 && descriptors.get(JAVA_SHORT, EVENT_REVENTS) != 0) {
            Downcalls.invoke(read, event, drained.address(), Long.BYTES, 0, 0, 0);
            ready--;
        }
        return ready > 0;
    }

    @Override
    public synchronized void wake() {
        if (!closed) {
            Downcalls.invoke(write, event, one.address(), Long.BYTES, 0, 0, 0);
        }
    }

    synchronized void close() {
        closed = true;
        Downcalls.callInt(Downcalls.libc("close"), event);
    }
}
