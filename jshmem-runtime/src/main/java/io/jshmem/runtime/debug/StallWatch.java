package io.jshmem.runtime.debug;

import io.jshmem.runtime.boot.Bootstrap;
import io.jshmem.runtime.control.StallReport;
import io.jshmem.runtime.control.StallReport.Fact;
import io.jshmem.runtime.control.Stalls;
import io.jshmem.runtime.core.JobState;
import io.jshmem.spi.Waiter;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices that no wait of this PE ends any more, and takes part in the rounds of {@link Stalls}. It has no thread: the
 * threads that wait do its work, so a PE that computes reports nothing.
 */
public final class StallWatch implements Waiter, AutoCloseable {
    /** The first rounds of a wait pass straight through. Later ones read the clock now and then. */
    private static final int QUICK_ROUNDS = 8;

    private static final int ROUNDS_A_LOOK = 32;
    private static final long STALL_NS = 400_000_000;

    /** Reports are a tenth of the stall's age apart, within these bounds. */
    private static final long SHORTEST_PAUSE_NS = 250_000_000;

    private static final long LONGEST_PAUSE_NS = 4_000_000_000L;

    /** So long without a look, the PE was not waiting: it ran a handler or was stopped. */
    private static final long GAP_NS = 1_500_000_000;

    private static final int PLACES_SHOWN = 4;

    private record Place(String site, @Nullable String reason, Part part) {
        @Override
        public String toString() {
            return "waits in " + site + (reason == null ? "" : " for " + reason);
        }
    }

    private final Waiter waiter;
    private final Bootstrap bootstrap;
    private final JobState job;
    private final boolean checking;
    private final long noteSeconds;
    private @Nullable Census census;
    private final Thread first = Thread.currentThread();
    private final Map<Thread, Place> places = new ConcurrentHashMap<>();
    private final ReentrantLock looking = new ReentrantLock();

    /** Whether no wait has ended since {@link #sinceNs}. */
    private final AtomicBoolean unbroken = new AtomicBoolean();

    private volatile boolean stalled;

    /** Whether a round has ended during this stall. Until then some PE may be working, and no stack is worth a walk. */
    private volatile boolean answered;

    private volatile @Nullable DeadThreads dead;
    private volatile BooleanSupplier moving = () -> true;
    private volatile BooleanSupplier listening = () -> true;

    /** What the last answer asked for; null while one is awaited. */
    private volatile Stalls.@Nullable Step asked = Stalls.Step.REPORT;

    private volatile long askedNs = System.nanoTime();
    private long sinceNs;
    private long lastLookNs;

    /** A hint, so threads may race on it. */
    private int rounds;

    /** Creates the watch, on the thread that calls init. With {@code noteSeconds} 0 it never causes a note. */
    public StallWatch(Waiter waiter, Bootstrap bootstrap, JobState job, boolean checking, long noteSeconds) {
        this.waiter = waiter;
        this.bootstrap = bootstrap;
        this.job = job;
        this.checking = checking;
        this.noteSeconds = noteSeconds;
    }

    /**
     * Starts to report.
     *
     * @param moving tells whether writes of this PE are still to leave or to arrive
     * @param listening tells whether a signal from outside would run code of the program
     */
    public void start(BooleanSupplier moving, BooleanSupplier listening) {
        this.dead = new DeadThreads(bootstrap.pesInThisJvm() == 1);
        this.moving = moving;
        this.listening = listening;
    }

    @Override
    public void close() {
        DeadThreads started = dead;
        if (started != null) {
            started.close();
        }
    }

    @Override
    public int idle(int round, Wait wait) {
        if (round < QUICK_ROUNDS && !stalled) {
            return waiter.idle(round, wait);
        }
        return wait == Wait.BOUNDED ? idleLong(round, wait) : idleBlocked(round, wait);
    }

    /** {@link Census} knows a thread that only another can wake by this method on its stack. */
    private int idleBlocked(int round, Wait wait) {
        return idleLong(round, wait);
    }

    /** {@link Census} knows a waiting thread by this method on its stack. */
    private int idleLong(int round, Wait wait) {
        if (stalled && answered) {
            places.computeIfAbsent(Thread.currentThread(), _ -> new Place(CallSite.here(), null, Part.PROGRAM));
        }
        if (++rounds % ROUNDS_A_LOOK == 0 && looking.tryLock()) {
            try {
                look();
            } finally {
                looking.unlock();
            }
        }
        return waiter.idle(round, wait);
    }

    @Override
    public void done(int round) {
        if (unbroken.get()) {
            unbroken.setRelease(false);
            if (stalled) {
                stalled = false;
            }
        }
        waiter.done(round);
    }

    @Override
    public void poll() {
        waiter.poll();
    }

    @Override
    public boolean asksWhy() {
        Place place = stalled ? places.get(Thread.currentThread()) : null;
        return place != null && place.reason == null;
    }

    @Override
    public void waitsFor(String what, Part part) {
        places.computeIfPresent(Thread.currentThread(), (_, place) -> new Place(place.site, what, part));
    }

    private void look() {
        long nowNs = System.nanoTime();
        long ageNs = nowNs - sinceNs;
        Stalls.Step step = asked;
        if (!unbroken.get() || nowNs - lastLookNs > GAP_NS || (ageNs > STALL_NS && moving.getAsBoolean())) {
            sinceNs = nowNs;
            stalled = false;
            unbroken.setRelease(true);
        } else if (ageNs > STALL_NS && !stalled) {
            places.clear();
            answered = false;
            stalled = true;
        } else if (stalled
                && step != null
                && nowNs - askedNs > Math.clamp(ageNs / 10, SHORTEST_PAUSE_NS, LONGEST_PAUSE_NS)) {
            asked = null;
            bootstrap.reportStall(report(ageNs, step == Stalls.Step.CENSUS), this::onAnswer);
            nowNs = System.nanoTime();
        }
        lastLookNs = nowNs;
    }

    private StallReport report(long ageNs, boolean withCensus) {
        Set<Fact> facts = EnumSet.noneOf(Fact.class);
        if (checking) {
            facts.add(Fact.CHECKING);
        }
        if (noteSeconds > 0 && TimeUnit.NANOSECONDS.toSeconds(ageNs) >= noteSeconds) {
            facts.add(Fact.OVERDUE);
        }
        for (Place place : places.values()) {
            switch (place.part) {
                case COLLECTIVE -> facts.add(Fact.IN_COLLECTIVE);
                case HEAP_CALL_OR_SPLIT -> facts.add(Fact.IN_HEAP_CALL_OR_SPLIT);
                case FINALIZE -> facts.add(Fact.IN_FINALIZE);
                case PROGRAM -> {}
            }
        }
        if (!withCensus) {
            return new StallReport(sinceNs, facts, "");
        }
        // PEs that are threads of one JVM need to look at its other threads only once.
        boolean wholeJvm = bootstrap.pesInThisJvm() == 1 || bootstrap.myPe() == 0;
        census = census == null ? new Census(first, checking) : census;
        Census.Activity activity = census.take(wholeJvm);
        if (activity != Census.Activity.WORKING) {
            facts.add(Fact.IDLE);
        }
        if (activity == Census.Activity.STUCK && !listening.getAsBoolean()) {
            facts.add(Fact.STUCK);
        }
        Stream<String> waits = places.values().stream()
                .map(Place::toString)
                .distinct()
                .sorted()
                .limit(PLACES_SHOWN);
        Stream<String> deaths = Objects.requireNonNull(dead).lines().stream();
        return new StallReport(sinceNs, facts, Stream.concat(waits, deaths).collect(Collectors.joining("\n")));
    }

    private void onAnswer(Stalls.Answer answer) {
        if (bootstrap.myPe() == 0 && answer.step() == Stalls.Step.END) {
            job.fail(answer.text());
        } else if (bootstrap.myPe() == 0 && answer.step() == Stalls.Step.NOTE) {
            System.err.println("jshmem: every PE has waited for " + noteSeconds
                    + " s, and nothing moves. The job goes on; stall.seconds=0 turns this note off." + answer.text());
        }
        if (answer.step() == Stalls.Step.CENSUS) {
            // The threads say anew what they see.
            places.clear();
        }
        answered = true;
        askedNs = System.nanoTime();
        asked = answer.step();
    }
}
