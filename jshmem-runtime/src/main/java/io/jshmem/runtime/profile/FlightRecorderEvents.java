package io.jshmem.runtime.profile;

import io.jshmem.spi.CallKind;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;

/** Flight Recorder's events. They are passed around as objects, so that no event class is loaded until a recording starts. */
final class FlightRecorderEvents {
    static final long LARGE_TRANSFER = 64 << 10;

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

        @Label("Operation")
        String operation = "";

        @Label("Target PE")
        @Description("-1 if the call has no single target")
        int target;

        @Label("For the Network")
        boolean network;

        @Label("Call Site")
        String site = "";
    }

    @Name("io.jshmem.Region")
    @Label("Region")
    @Category("jshmem")
    static final class RegionEvent extends Event {
        @Label("PE")
        int pe;

        @Label("Name")
        String name = "";
    }

    private FlightRecorderEvents() {}

    static Object collective(int pe, CallKind kind, int teamSize, long bytes) {
        CollectiveEvent event = new CollectiveEvent();
        event.pe = pe;
        event.operation = nameOf(kind);
        event.teamSize = teamSize;
        event.bytes = bytes;
        event.begin();
        return event;
    }

    static Object transfer(int pe, String operation, int target, long bytes) {
        TransferEvent event = new TransferEvent();
        event.pe = pe;
        event.operation = operation;
        event.target = target;
        event.bytes = bytes;
        event.begin();
        return event;
    }

    static Object region(int pe, String name) {
        RegionEvent event = new RegionEvent();
        event.pe = pe;
        event.name = name;
        event.begin();
        return event;
    }

    static Object waiting(int pe, CallKind kind, int target, boolean network) {
        WaitEvent event = new WaitEvent();
        event.pe = pe;
        event.operation = nameOf(kind);
        event.target = target;
        event.network = network;
        event.begin();
        return event;
    }

    /** Ends the event of a wait, and tells whether it is to be committed. */
    static boolean endWaiting(Object waiting) {
        WaitEvent event = (WaitEvent) waiting;
        event.end();
        if (!event.shouldCommit()) {
            return false;
        }
        event.site = CallSite.here();
        return true;
    }

    private static String nameOf(CallKind kind) {
        return kind == CallKind.BARRIER ? "sync" : kind.label;
    }
}
