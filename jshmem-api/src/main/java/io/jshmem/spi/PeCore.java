package io.jshmem.spi;

import io.jshmem.Region;
import io.jshmem.Shmem.Route;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One PE between init and finalize. PE numbers here are the world's. */
public interface PeCore {
    /**
     * What stays the same from init to finalize.
     *
     * @param readWatch the observer of the program's reads, or null if there is none
     */
    record Parts(
            TeamCore world,
            TeamCore shared,
            ContextCore defaultContext,
            HeapCore heap,
            Waiter waiter,
            String transport,
            @Nullable ReadObserver readWatch) {}

    Parts parts();

    /** Returns the team of the given PEs, whose first collective sets it up through the long at {@code syncOffset}. */
    TeamCore activeSet(int[] members, long syncOffset);

    /** Returns a PE's whole heap, or null if it is not mapped here. */
    @Nullable
    MemorySegment segment(int pe);

    /**
     * Maps part of this PE's heap a second time. That mapping is released by the garbage collector, not by finalize.
     */
    ByteBuffer window(long offset, int bytes);

    Route route(int pe);

    /** Returns facts about the network that its name does not give, such as libfabric's provider. */
    Map<String, String> networkDetails();

    String hostName(int pe);

    void profile(int level);

    Region region(String name);

    void onUserSignal(Runnable listener);

    /** Exits the JVM in a launched job. Elsewhere it ends the job and returns. */
    void globalExit(int status);

    /** Runs {@code finish} when the JVM exits with status 0. Any other exit fails the job. */
    void finishAtExit(Runnable finish);

    /** Aborts the job, and returns the exception for the calling thread. */
    RuntimeException fail(String reason);

    /**
     * Runs the work of a close that the program has called, given the stack of its init. Tells whether the job was
     * aborted while an exception was propagating through that close, in which case it throws nothing.
     */
    boolean close(Throwable initSite, Runnable closing);

    /** Runs {@code first}, finalizes with the other PEs, and releases everything, also when it throws. */
    void finish(Runnable first);

    /** Aborts the job, unless it has ended already, and releases everything. */
    void abandon(String reason);
}
