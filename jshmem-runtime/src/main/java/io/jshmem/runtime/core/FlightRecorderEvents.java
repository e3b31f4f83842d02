package io.jshmem.runtime.core;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** One PE's Flight Recorder events. Until a recording starts, no event class is loaded and nothing is allocated. */
public final class FlightRecorderEvents {
    private static final long LARGE_TRANSFER = 64 << 10;

    @Name("io.jshmem.Collective")
    @Label("Collective")
    @Category("jshmem")
    static final class CollectiveEvent extends Event {
        @Label("PE")
        int pe;

        @Label("Operation")
        String operation = "";

        @Label("Team Size")
        int teamSize;

        @Label("Bytes")
        @DataAmount
        long bytes;
    }

    @Name("io.jshmem.Transfer")
    @Label("Large Transfer")
    @Category("jshmem")
    static final class TransferEvent extends Event {
        @Label("PE")
        int pe;

        @Label("Operation")
        String operation = "";

        @Label("Target PE")
        int target;

        @Label("Bytes")
        @DataAmount
        long bytes;
    }

    @Name("io.jshmem.Wait")
    @Label("Wait")
    @Category("jshmem")
    @Threshold("100 us")
    static final class WaitEvent extends Event {
        @Label("PE")
        int pe;
    }

    private final int myPe;

    @SuppressWarnings("ThreadLocalUsage") // A thread may wait in several jobs, and removes its entry after each wait.
    private final ThreadLocal<@Nullable Object> waiting = new ThreadLocal<>();

    private boolean enabled = true;

    public FlightRecorderEvents(int myPe) {
        this.myPe = myPe;
    }

    public void want(boolean enabled) {
        this.enabled = enabled;
    }

    /** Returns a running event to pass to {@link #end}, or null. */
    public @Nullable Object collective(String operation, int teamSize, long bytes) {
        if (!isOn()) {
            return null;
        }
        CollectiveEvent event = new CollectiveEvent();
        event.pe = myPe;
        event.operation = operation;
        event.teamSize = teamSize;
        event.bytes = bytes;
        event.begin();
        return event;
    }

    @Nullable
    Object transfer(String operation, int target, long bytes) {
        if (bytes < LARGE_TRANSFER || !isOn()) {
            return null;
        }
        TransferEvent event = new TransferEvent();
        event.pe = myPe;
        event.operation = operation;
        event.target = target;
        event.bytes = bytes;
        event.begin();
        return event;
    }

    void beginWait() {
        if (isOn()) {
            WaitEvent event = new WaitEvent();
            event.pe = myPe;
            event.begin();
            waiting.set(event);
        }
    }

    void endWait() {
        if (isOn()) {
            end(waiting.get());
            waiting.remove();
        }
    }

    public static void end(@Nullable Object event) {
        if (event != null) {
            ((Event) event).commit();
        }
    }

    public boolean isOn() {
        return FlightRecorder.isInitialized() && enabled;
    }
}
