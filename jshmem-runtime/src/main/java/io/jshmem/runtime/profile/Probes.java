package io.jshmem.runtime.profile;

import static java.util.Objects.requireNonNull;

import io.jshmem.Region;
import io.jshmem.spi.CallKind;
import io.jshmem.spi.Waiter;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * The points at which one PE is observed. While nothing records, each costs a test of two flags. PE numbers are the
 * world's.
 */
public final class Probes {
    /** The target of a call that has no single one. */
    public static final int NO_PE = -1;

    /** So many platform threads count without a lock, and show their unfinished calls in a trace. */
    private static final int MAX_LISTED_THREADS = 64;

    private static final Region NO_REGION = () -> {};

    final int myPe;
    final @Nullable StatisticsRecorder statistics;
    final @Nullable TraceRecorder trace;
    final List<ThreadProfile> listedThreads = new CopyOnWriteArrayList<>();

    /** Whether {@code pcontrol} allows events. */
    boolean eventsWanted = true;

    private final boolean recording;
    private final ThreadProfile first;

    @SuppressWarnings("ThreadLocalUsage") // A thread may work for several PEs.
    private final ThreadLocal<@Nullable ThreadProfile> others = new ThreadLocal<>();

    /** Creates probes that feed only Flight Recorder. */
    public Probes(int myPe) {
        this(myPe, null, null);
    }

    /** Call this on the thread that calls init, whose time stands for the PE's. */
    public Probes(int myPe, @Nullable StatisticsRecorder statistics, @Nullable TraceRecorder trace) {
        this.myPe = myPe;
        this.statistics = statistics;
        this.trace = trace;
        this.recording = statistics != null || trace != null;
        this.first = newThreadProfile();
        first.tally = statistics == null ? null : new CallTally(this, requireNonNull(first.counters), statistics.nPes);
    }

    /** Starts the clocks, at the end of init. */
    public void start() {
        if (statistics != null) {
            statistics.start(first);
        }
        if (trace != null) {
            trace.start(listedThreads);
        }
    }

    public boolean isOn() {
        return recording || (FlightRecorder.isInitialized() && eventsWanted);
    }

    /** Returns what counts one-sided calls, or null if they are not counted. */
    public @Nullable CallTally tally() {
        return first.tally;
    }

    public void wantEvents(boolean wanted) {
        eventsWanted = wanted;
    }

    /** Says that the calling thread works in the background, so that its waits hold up no thread of the program. */
    public void markLibraryThread() {
        thread().ofLibrary = true;
    }

    public boolean isLibraryThread() {
        ThreadProfile profile = Thread.currentThread() == first.thread ? first : others.get();
        return profile != null && profile.ofLibrary;
    }

    public Region region(String name) {
        return isOn() ? thread().beginRegion(name) : NO_REGION;
    }

    /** Begins a call, which gives its name to the waits in it until the result is closed. */
    public @Nullable Region call(CallKind kind, int target) {
        return isOn() ? thread().beginCall(kind, target) : null;
    }

    /** As {@link #call}, for a collective, which is an event of its own. */
    public @Nullable Region collective(CallKind kind, int teamSize, long bytes) {
        return isOn() ? thread().beginCollective(kind, teamSize, bytes) : null;
    }

    /**
     * Begins a one-sided operation. If that returns normally, pass the result to {@link #end}.
     *
     * @param routine the name for Flight Recorder, which is more exact than the kind
     */
    public @Nullable Object transfer(CallKind kind, String routine, int target, long bytes, boolean remote) {
        return (remote || bytes >= FlightRecorderEvents.LARGE_TRANSFER) && isOn()
                ? thread().beginTransfer(kind, routine, target, bytes)
                : null;
    }

    /** As {@link #transfer}, for a small operation that waits for its reply from the network. */
    public @Nullable Object roundTrip(CallKind kind, int target) {
        return isOn() ? thread().beginRoundTrip(kind, target) : null;
    }

    public static void end(@Nullable Object transfer) {
        if (transfer != null) {
            ((ThreadProfile) transfer).endTransfer();
        }
    }

    /** Counts a call that the calling thread is making for the program. */
    public void count(CallKind kind, int target, long bytes) {
        if (statistics != null) {
            thread().count(kind, target, bytes);
        }
    }

    /** Counts calls that the program made earlier, or elsewhere. */
    public void countEarlier(CallKind kind, int target, long calls, long bytes) {
        if (statistics != null) {
            thread().countEarlier(kind, target, calls, bytes);
        }
    }

    /** Credits calls of {@link #countEarlier} to the program's current line. */
    public void creditSite(CallKind kind, long calls) {
        if (statistics != null) {
            thread().creditSite(kind, calls);
        }
    }

    /** Notes that the calling thread waits for other PEs, unless it does already. */
    public void waitForPes() {
        if (isOn()) {
            thread().waitForPes();
        }
    }

    /** Notes that the calling thread no longer waits for other PEs, or runs handlers meanwhile. */
    public void endWaitForPes() {
        if (isOn()) {
            thread().endWaitForPes();
        }
    }

    /** Returns a waiter for a transport, whose waits count as waits for the network. */
    public Waiter forNetwork(Waiter waiter) {
        return new Waiter() {
            @Override
            public int idle(int round, Wait wait) {
                if (round == 0 && isOn()) {
                    thread().waitForNetwork();
                }
                return waiter.idle(round, wait);
            }

            @Override
            public void done(int round) {
                waiter.done(round);
                if (round != 0 && isOn()) {
                    thread().endWaitForNetwork();
                }
            }

            @Override
            public void poll() {
                waiter.poll();
            }
        };
    }

    private ThreadProfile thread() {
        return Thread.currentThread() == first.thread ? first : otherThread();
    }

    private ThreadProfile otherThread() {
        ThreadProfile profile = others.get();
        if (profile == null) {
            profile = newThreadProfile();
            others.set(profile);
        }
        return profile;
    }

    private ThreadProfile newThreadProfile() {
        boolean listed = recording
                && listedThreads.size() < MAX_LISTED_THREADS
                && (listedThreads.isEmpty() || !Thread.currentThread().isVirtual());
        ThreadProfile profile = new ThreadProfile(this, statistics == null ? null : statistics.counters(listed));
        if (listed) {
            listedThreads.add(profile);
        }
        return profile;
    }
}
