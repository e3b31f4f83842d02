package io.jshmem.runtime.profile;

import io.jshmem.Region;
import io.jshmem.spi.CallKind;
import jdk.jfr.Event;
import org.jspecify.annotations.Nullable;

/** A region, a call or a wait that one thread is in. Only that thread writes it; the trace's thread may read it. */
final class ThreadSpan implements Region {
    /** Null for a call that is no event, and only names its waits. */
    final TraceBatch.@Nullable Category category;

    CallKind kind = CallKind.OTHER;
    String name = "";
    int target = Probes.NO_PE;
    long bytes;
    long startNs;
    boolean open;

    /** Whether it began while the trace was recording. */
    boolean traced;

    /** For a region, the thread's waiting times at its start. */
    long waitedForPesNs;

    long waitedForNetworkNs;

    @Nullable
    ThreadSpan parent;

    /** Its running Flight Recorder event. */
    @Nullable
    Object event;

    private final ThreadProfile owner;

    ThreadSpan(ThreadProfile owner, TraceBatch.@Nullable Category category) {
        this.owner = owner;
        this.category = category;
    }

    /** An event's stack is that of its commit, so committing here puts the program's frame near the top. */
    @Override
    public void close() {
        if (open && Thread.currentThread() == owner.thread) {
            owner.end(this);
            for (Object ended; (ended = owner.nextEndedEvent()) != null; ) {
                ((Event) ended).commit();
            }
        }
    }
}
