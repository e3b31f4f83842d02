package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.JobState;
import io.jshmem.runtime.job.bootstrap.Bootstrap;
import io.jshmem.runtime.job.control.StallCoordinator;
import io.jshmem.runtime.job.control.StallReport;
import io.jshmem.runtime.job.control.StallReport.Fact;
import io.jshmem.runtime.profile.CallSite;
import io.jshmem.runtime.profile.Probes;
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
 * Detects that no wait of this PE completes any more, and takes part in the rounds of {@link StallCoordinator}. It has no
 * thread of its own: the program's waiting threads do its work, so a PE that computes reports nothing.
 */
public final class StallDetector implements Waiter, AutoCloseable {
    /** The first rounds of a wait skip detection. Later ones read the clock periodically, and in a long wait every time. */
    private static final int QUICK_ROUNDS = 8;

    private static final int ROUNDS_PER_CHECK = 32;
    private static final long LONG_WAIT_NS = 1_000_000;
    private static final long STALL_NS = 100_000_000;

    /** Reports are a tenth of the stall's age apart, within these bounds. */
    private static final long MIN_PAUSE_NS = 50_000_000;

    private static final long MAX_PAUSE_NS = 4_000_000_000L;

    /** After a gap this long between checks, the PE was not waiting: it ran a handler or was stopped. */
    private static final long GAP_NS = 1_500_000_000;

    private static final int SITES_SHOWN = 4;

    private record WaitSite(String site, @Nullable String reason, Awaited kind) {
        @Override
        public String toString() {
            return "in " + site + (reason == null ? "" : " for " + reason);
        }
    }

    private final Waiter waiter;
    private final Bootstrap bootstrap;
    private final JobState job;
    private final Probes probes;
    private final boolean checking;
    private final long noteSeconds;
    private final Map<Thread, WaitSite> waitSites = new ConcurrentHashMap<>();
    private final ReentrantLock checkLock = new ReentrantLock();
    private final AtomicLong standstills = new AtomicLong();

    /** Whether no wait has ended since {@link #sinceNs}. */
    private final AtomicBoolean stillWaiting = new AtomicBoolean();

    private volatile boolean stalled;

    /** Whether a round has ended during this stall. Until then some PE may be working, so wait sites are not recorded. */
    private volatile boolean answered;

    /** Whether the stall has lasted for {@code stall.seconds}. Until then, stacks are not walked. */
    private volatile boolean overdue;

    private volatile boolean needsHandlers;
    private volatile @Nullable UncaughtExceptionRecorder uncaught;
    private volatile BooleanSupplier writesInFlight = () -> true;
    private volatile boolean awaitingAnswer;
    private volatile long lastStepNs = System.nanoTime();
    private long sinceNs;
    private long lastCheckNs;

    /** Hints, so threads may race on them. */
    private int rounds;

    private boolean longWait;

    /** With {@code noteSeconds} 0, the detector never prints a note and never aborts the job. */
    public StallDetector(
            Waiter waiter, Bootstrap bootstrap, JobState job, Probes probes, boolean checking, long noteSeconds) {
        this.waiter = waiter;
        this.bootstrap = bootstrap;
        this.job = job;
        this.probes = probes;
        this.checking = checking;
        this.noteSeconds = noteSeconds;
    }

    /** Starts reporting. Call it on the thread that calls init. */
    public void start(BooleanSupplier writesInFlight) {
        this.uncaught = new UncaughtExceptionRecorder(bootstrap.identity().pesInThisJvm() == 1);
        this.writesInFlight = writesInFlight;
    }

    @Override
    public void close() {
        UncaughtExceptionRecorder started = uncaught;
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
            waitSites.computeIfAbsent(
                    Thread.currentThread(),
                    _ -> new WaitSite(overdue ? CallSite.here() : "the library", null, Awaited.OTHER));
        }
        if ((longWait || ++rounds % ROUNDS_PER_CHECK == 0) && !probes.isLibraryThread() && checkLock.tryLock()) {
            try {
                checkStall();
            } finally {
                checkLock.unlock();
            }
        }
        return waiter.idle(round, wait);
    }

    @Override
    public void done(int round) {
        if (stillWaiting.get()) {
            stillWaiting.setRelease(false);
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
        WaitSite waitSite = stalled ? waitSites.get(Thread.currentThread()) : null;
        return waitSite != null && waitSite.reason == null;
    }

    @Override
    public void waitsFor(String what, Awaited kind) {
        waitSites.computeIfPresent(Thread.currentThread(), (_, waitSite) -> new WaitSite(waitSite.site, what, kind));
    }

    @Override
    public long standstills() {
        return standstills.get();
    }

    @Override
    public boolean needsHandlers() {
        return stalled && needsHandlers;
    }

    private void checkStall() {
        long nowNs = System.nanoTime();
        long ageNs = nowNs - sinceNs;
        if (!stillWaiting.get()
                || nowNs - lastCheckNs > GAP_NS
                || (ageNs > STALL_NS && writesInFlight.getAsBoolean())) {
            sinceNs = nowNs;
            stalled = false;
            stillWaiting.setRelease(true);
        } else if (ageNs <= STALL_NS) {
            longWait = ageNs > LONG_WAIT_NS;
        } else if (!stalled) {
            waitSites.clear();
            answered = false;
            overdue = false;
            needsHandlers = false;
            stalled = true;
        } else if (!overdue && noteSeconds > 0 && TimeUnit.NANOSECONDS.toSeconds(ageNs) >= noteSeconds) {
            // The threads get one report interval to record again where they wait, and for what.
            overdue = true;
            waitSites.clear();
            lastStepNs = nowNs;
        } else if (!awaitingAnswer && nowNs - lastStepNs > Math.clamp(ageNs / 10, MIN_PAUSE_NS, MAX_PAUSE_NS)) {
            awaitingAnswer = true;
            bootstrap.reportStall(report(), this::onAnswer);
            nowNs = System.nanoTime();
        }
        lastCheckNs = nowNs;
    }

    private StallReport report() {
        Set<Fact> facts = EnumSet.noneOf(Fact.class);
        Set<Awaited> kinds = EnumSet.noneOf(Awaited.class);
        for (WaitSite waitSite : waitSites.values()) {
            kinds.add(waitSite.kind);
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
        Stream<String> waits = waitSites.values().stream()
                .map(WaitSite::toString)
                .distinct()
                .sorted()
                .limit(SITES_SHOWN);
        Stream<String> deaths = Objects.requireNonNull(uncaught).lines.stream();
        return new StallReport(
                sinceNs, facts, waits.collect(Collectors.joining("\n")), deaths.collect(Collectors.joining("\n")));
    }

    private void onAnswer(StallCoordinator.Answer answer) {
        String standstill = "every PE has waited for " + noteSeconds + " s, and nothing moves. ";
        if (answer.step() == StallCoordinator.Step.RUN_HANDLERS) {
            needsHandlers = true;
        } else if (answer.step() == StallCoordinator.Step.BUFFER_MORE) {
            standstills.incrementAndGet();
        } else if (answer.step() == StallCoordinator.Step.END
                && bootstrap.identity().myPe() == 0) {
            job.fail("deadlock: " + standstill
                    + "If the program waits for something outside jshmem, raise stall.seconds." + answer.text());
        } else if (answer.step() == StallCoordinator.Step.NOTE
                && bootstrap.identity().myPe() == 0) {
            System.err.println(
                    "jshmem: " + standstill + "The job goes on; stall.seconds=0 turns this note off." + answer.text());
        }
        answered = true;
        lastStepNs = System.nanoTime();
        awaitingAnswer = false;
    }
}
