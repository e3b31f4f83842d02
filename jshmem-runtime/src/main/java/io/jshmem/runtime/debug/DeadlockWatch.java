package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.Fabric;
import io.jshmem.spi.ContextCore;
import io.jshmem.spi.Memory;
import io.jshmem.spi.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Finds a job in which every PE waits for a write that none will make.
 *
 * <p>A PE is stalled in a tick if a thread of it kept testing its condition, no wait ended, and no thread of the program
 * could act: each is in such a wait, or waits for another with no time limit. Each PE shows how long it has been stalled,
 * and where. PE 0 ends the job when all stay stalled through the same second.
 */
public final class DeadlockWatch implements Waiter {
    private static final int TICKS_TO_BE_SURE = 4;
    private static final int PES_SHOWN = 32;

    /** The board is {@code | stalls so far : 32 | ticks in this stall : 32 |}, then the call sites. */
    static final long BOARD_BYTES = Long.BYTES + CallSite.BYTES;

    private final Waiter waiter;
    private final Thread first = Thread.currentThread();
    private final AtomicLong rounds = new AtomicLong();
    private final AtomicLong ended = new AtomicLong();
    private long seenRounds;
    private long seenEnded;
    private long stall;
    private long[] suspects = new long[0];

    /** Creates the watch. Threads older than the calling one count only while they run a pool's task. */
    public DeadlockWatch(Waiter waiter) {
        this.waiter = waiter;
    }

    @Override
    public int idle(int round, Wait wait) {
        return wait != Wait.BOUNDED ? idleBlocked(round, wait) : waiter.idle(round, wait);
    }

    /** A thread with this method on its stack is blocked. */
    private int idleBlocked(int round, Wait wait) {
        rounds.incrementAndGet();
        return waiter.idle(round, wait);
    }

    @Override
    public void done(int round) {
        ended.incrementAndGet();
        waiter.done(round);
    }

    @Override
    public void poll() {
        waiter.poll();
    }

    /** Updates this PE's board, and on PE 0 reads everyone's. {@code holding} says that writes are still to leave or to arrive. */
    void tick(Fabric fabric, ContextCore world, long board, boolean holding) {
        boolean stuck = !holding && rounds.get() != seenRounds && ended.get() == seenEnded;
        seenRounds = rounds.get();
        seenEnded = ended.get();
        List<String> sites = stuck ? blockedSites() : List.of();
        if (sites.isEmpty()) {
            stall = (stall | 0xFFFF_FFFFL) + 1;
        } else {
            Memory.write(
                    fabric.ownHeap(),
                    board + Long.BYTES,
                    CallSite.encode(String.join(" and ", sites)),
                    0,
                    CallSite.BYTES);
            stall++;
        }
        Memory.release(fabric.ownHeap(), board, stall);
        if (fabric.myPe() == 0 && !sites.isEmpty() && allStayStalled(world, board, fabric.nPes())) {
            fabric.job().fail(describe(world, board, fabric.nPes()));
        }
    }

    /** Returns where threads are blocked, or nothing if some thread could still act. */
    private List<String> blockedSites() {
        List<String> sites = new ArrayList<>();
        for (Map.Entry<Thread, StackTraceElement[]> entry :
                Thread.getAllStackTraces().entrySet()) {
            Thread thread = entry.getKey();
            StackTraceElement[] stack = entry.getValue();
            if (!isProgramThread(thread) && !isInTask(stack)) {
                continue;
            }
            if (runs(stack, DeadlockWatch.class.getName(), "idleBlocked")) {
                sites.add(CallSite.of(stack));
            } else if (canAct(thread, stack)) {
                return List.of();
            }
        }
        return sites.stream().distinct().toList();
    }

    private boolean isProgramThread(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        if (thread == first) {
            return true;
        }
        return thread.threadId() > first.threadId()
                && group != null
                && group.getParent() != null
                && !thread.getName().startsWith("jshmem-")
                && !thread.getName().startsWith("JFR ")
                && !thread.getName().equals("Common-Cleaner")
                && !thread.getName().startsWith("Cleaner-")
                && !thread.getName().startsWith("process reaper");
    }

    /** A pool that is older than the PE may still be running a task for it. */
    private static boolean isInTask(StackTraceElement[] stack) {
        return runs(stack, "java.util.concurrent.ForkJoinTask", "doExec")
                || runs(stack, "java.util.concurrent.FutureTask", "run")
                || runs(stack, "java.util.concurrent.CompletableFuture", "run");
    }

    private static boolean canAct(Thread thread, StackTraceElement[] stack) {
        if (stack.length == 0 || runs(stack, "java.util.concurrent.", "getTask", "awaitWork")) {
            // An idle worker of a pool, unless it has a task scheduled.
            return runs(stack, "java.util.concurrent.ScheduledThreadPoolExecutor", "take")
                    && thread.getState() == Thread.State.TIMED_WAITING;
        }
        Thread.State state = thread.getState();
        return (state != Thread.State.WAITING && state != Thread.State.BLOCKED)
                || runs(stack, "java.lang.Process", "waitFor");
    }

    private static boolean runs(StackTraceElement[] stack, String classPrefix, String... methods) {
        for (StackTraceElement frame : stack) {
            if (frame.getClassName().startsWith(classPrefix) && List.of(methods).contains(frame.getMethodName())) {
                return true;
            }
        }
        return false;
    }

    /** A stopped PE's ticks do not advance, so it is never taken for a stalled one. */
    private boolean allStayStalled(ContextCore world, long board, int nPes) {
        long[] now = new long[nPes];
        boolean sameStalls = suspects.length == nPes;
        boolean longEnough = true;
        for (int pe = 0; pe < nPes; pe++) {
            now[pe] = world.load(board, Long.BYTES, pe);
            if ((int) now[pe] == 0) {
                return false;
            }
            sameStalls = sameStalls && now[pe] >>> 32 == suspects[pe] >>> 32;
            longEnough = longEnough && sameStalls && now[pe] - suspects[pe] >= TICKS_TO_BE_SURE;
        }
        if (!sameStalls) {
            suspects = now;
        }
        return longEnough;
    }

    private static String describe(ContextCore world, long board, int nPes) {
        StringBuilder message = new StringBuilder("deadlock: every PE is blocked for good.");
        byte[] text = new byte[CallSite.BYTES];
        for (int pe = 0; pe < Math.min(nPes, PES_SHOWN); pe++) {
            world.get(board + Long.BYTES, text, 0, text.length, pe);
            message.append("\n  PE ").append(pe).append(" waits in ").append(CallSite.decode(text));
        }
        return message + (nPes > PES_SHOWN ? "\n  and " + (nPes - PES_SHOWN) + " more PEs" : "");
    }
}
