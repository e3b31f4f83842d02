package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import io.jshmem.runtime.job.control.StallReport.Fact;
import io.jshmem.spi.Waiter;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices that no wait of this PE ends any more, and takes part in the rounds of {@link StallCoordinator}. It has no thread: the
 * threads that wait do its work, so a PE that computes reports nothing.
 */
public final class StallDetector implements Waiter, AutoCloseable {
    /** The first rounds of a wait pass straight through. Later ones read the clock now and then, and those of a long wait always. */
    private static final int QUICK_ROUNDS = 8;

    private static final int ROUNDS_A_LOOK = 32;
    private static final long LONG_WAIT_NS = 1_000_000;
    private static final long STALL_NS = 100_000_000;

    /** Reports are a tenth of the stall's age apart, within these bounds. */
    private static final long MIN_PAUSE_NS = 50_000_000;

    private static final long MAX_PAUSE_NS = 4_000_000_000L;

    /** So long without a look, the PE was not waiting: it ran a handler or was stopped. */
    private static final long GAP_NS = 1_500_000_000;

    private static final int PLACES_SHOWN = 4;

    private record Place(String site, @Nullable String reason, Awaited kind) {
        @Override
        public String toString() {
            return "in " + site + (reason == null ? "" : " for " + reason);
        }
    }

    private final Waiter waiter;
    private final Bootstrap bootstrap;
    private final JobState job;
    private final boolean checking;
    private final long noteSeconds;
    private final Map<Thread, Place> places = new ConcurrentHashMap<>();
    private final ReentrantLock looking = new ReentrantLock();
    private final AtomicLong standstills = new AtomicLong();

    /** Whether no wait has ended since {@link #sinceNs}. */
    private final AtomicBoolean unbroken = new AtomicBoolean();

    private volatile boolean stalled;

    /** Whether a round has ended during this stall. Until then some PE may be working, and no thread need explain itself. */
    private volatile boolean answered;

    /** Whether the stall has lasted for {@code stall.seconds}. Until then no stack is worth a walk. */
    private volatile boolean overdue;

    private volatile boolean needsHandlers;
    private volatile @Nullable UncaughtExceptionRecorder dead;
    private volatile BooleanSupplier moving = () -> true;
    private volatile boolean awaitingAnswer;
    private volatile long lastStepNs = System.nanoTime();
    private long sinceNs;
    private long lastLookNs;

    /** Hints, so threads may race on them. */
    private int rounds;

    private boolean longWait;

    /** With {@code noteSeconds} 0 the watch never causes a note, and never aborts the job. */
    public StallDetector(Waiter waiter, Bootstrap bootstrap, JobState job, boolean checking, long noteSeconds) {
        this.waiter = waiter;
        this.bootstrap = bootstrap;
        this.job = job;
        this.checking = checking;
        this.noteSeconds = noteSeconds;
    }

    /** Starts to report, on the thread that calls init. {@code moving} tells whether writes of this PE are still to leave or to arrive. */
    public void start(BooleanSupplier moving) {
        this.dead = new UncaughtExceptionRecorder(bootstrap.pesInThisJvm() == 1);
        this.moving = moving;
    }

    @Override
    public void close() {
        UncaughtExceptionRecorder started = dead;
        if (started != null) {
            started.close();
        }
    }

    @Override
    public int idle(int round, Wait wait) {
        return round < QUICK_ROUNDS && !stalled ? waiter.idle(round, wait) : idleLong(round, wait);
    }

    private int idleLong(int round, Wait wait) {
        if (stalled && answered) {
            places.computeIfAbsent(
                    Thread.currentThread(),
                    _ -> new Place(overdue ? CallSite.here() : "the library", null, Awaited.OTHER));
        }
        if ((longWait || ++rounds % ROUNDS_A_LOOK == 0) && looking.tryLock()) {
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
            longWait = false;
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
    public void waitsFor(String what, Awaited kind) {
        places.computeIfPresent(Thread.currentThread(), (_, place) -> new Place(place.site, what, kind));
    }

    @Override
    public long standstills() {
        return standstills.get();
    }

    @Override
    public boolean needsHandlers() {
        return stalled && needsHandlers;
    }

    private void look() {
        long nowNs = System.nanoTime();
        long ageNs = nowNs - sinceNs;
        if (!unbroken.get() || nowNs - lastLookNs > GAP_NS || (ageNs > STALL_NS && moving.getAsBoolean())) {
            sinceNs = nowNs;
            stalled = false;
            unbroken.setRelease(true);
        } else if (ageNs <= STALL_NS) {
            longWait = ageNs > LONG_WAIT_NS;
        } else if (!stalled) {
            places.clear();
            answered = false;
            overdue = false;
            needsHandlers = false;
            stalled = true;
        } else if (!overdue && noteSeconds > 0 && TimeUnit.NANOSECONDS.toSeconds(ageNs) >= noteSeconds) {
            // The threads have the time of one pause to say anew what they see, and where.
            overdue = true;
            places.clear();
            lastStepNs = nowNs;
        } else if (!awaitingAnswer && nowNs - lastStepNs > Math.clamp(ageNs / 10, MIN_PAUSE_NS, MAX_PAUSE_NS)) {
            awaitingAnswer = true;
            bootstrap.reportStall(report(), this::onAnswer);
            nowNs = System.nanoTime();
        }
        lastLookNs = nowNs;
    }

    private StallReport report() {
        Set<Fact> facts = EnumSet.noneOf(Fact.class);
        Set<Awaited> kinds = EnumSet.noneOf(Awaited.class);
        for (Place place : places.values()) {
            kinds.add(place.kind);
        }
        if (checking) {
            facts.add(Fact.CHECKING);
        }
        if (kinds.contains(Awaited.HANDLERS)) {
            facts.add(Fact.AWAITS_HANDLERS);
        }
        if (!kinds.isEmpty() && !kinds.contains(Awaited.OTHER)) {
            facts.add(Fact.AWAITS_ONLY_PES);
        }
        if (!overdue) {
            return new StallReport(sinceNs, facts, "", "");
        }
        facts.add(Fact.OVERDUE);
        Stream<String> waits = places.values().stream()
                .map(Place::toString)
                .distinct()
                .sorted()
                .limit(PLACES_SHOWN);
        Stream<String> deaths = Objects.requireNonNull(dead).lines().stream();
        return new StallReport(
                sinceNs, facts, waits.collect(Collectors.joining("\n")), deaths.collect(Collectors.joining("\n")));
    }

    private void onAnswer(StallCoordinator.Answer answer) {
        String standstill = "every PE has waited for " + noteSeconds + " s, and nothing moves. ";
        if (answer.step() == StallCoordinator.Step.RUN_HANDLERS) {
            needsHandlers = true;
        } else if (answer.step() == StallCoordinator.Step.BUFFER_MORE) {
            standstills.incrementAndGet();
        } else if (answer.step() == StallCoordinator.Step.END && bootstrap.myPe() == 0) {
            job.fail("deadlock: " + standstill
                    + "If the program waits for something outside jshmem, raise stall.seconds." + answer.text());
        } else if (answer.step() == StallCoordinator.Step.NOTE && bootstrap.myPe() == 0) {
            System.err.println(
                    "jshmem: " + standstill + "The job goes on; stall.seconds=0 turns this note off." + answer.text());
        }
        answered = true;
        lastStepNs = System.nanoTime();
        awaitingAnswer = false;
    }
}
