package io.jshmem.runtime.debug;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks at the JVM's threads, to tell whether any of the program's could still end a stall. */
final class Census {
    /** In rising order. */
    enum Activity {
        /** It waits for another thread or PE, with no time limit. */
        STUCK,
        /** It waits for a time, for input or for a process. */
        WAKEFUL,
        WORKING
    }

    /** A thread, with its frames as {@code class.method}, innermost first. */
    private record Sample(Thread.State state, List<String> frames, boolean inNativeCall) {
        boolean runs(String... methods) {
            return frames.stream().anyMatch(frame -> Stream.of(methods).anyMatch(frame::endsWith));
        }
    }

    /** The threads of the library, the JDK and test runners, which never write to a heap for the program. */
    private static final Pattern BYSTANDER = Pattern.compile(
            "(jshmem-(?!collectives|signal|finalize)|JFR |VirtualThread-|RMI |JMX |junit-|surefire-).*");

    /** Virtual threads have no CPU time of their own. Those that hand work on show a new state or a new thread instead. */
    private static final int LOOKS_AT_VIRTUAL_THREADS = 64;

    private final Optional<VirtualThreads> virtualThreads = VirtualThreads.find();
    private final Thread first;
    private final boolean lenient;

    /** The threads of the last census that wait outside the library or carry such threads, and their CPU time then. */
    private final List<Thread> blocked = new ArrayList<>();

    private long blockedCpuNs;

    /** Such a thread polls, so the carriers' CPU time tells nothing. */
    private boolean virtualThreadInLibrary;

    /** With {@code lenient}, threads older than {@code first} count only as timers or while they run a pool's task. */
    Census(Thread first, boolean lenient) {
        this.first = first;
        this.lenient = lenient;
    }

    /** Returns the highest activity of the first thread, and if asked of all others. */
    Activity take(boolean wholeJvm) {
        blocked.clear();
        Sample own = sample(first, first.getStackTrace());
        Activity highest = judge(own);
        if (highest == Activity.WAKEFUL && !own.runs("StallWatch.idleLong")) {
            // The PE itself is busy with something of its own, and a helper of it waits.
            return Activity.WORKING;
        }
        note(first, own);
        highest = wholeJvm ? higher(highest, others()) : highest;
        // Threads that hand work to each other may all look blocked for a moment.
        long before = blockedCpuNs;
        blockedCpuNs = blocked.stream()
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
                .sum();
        return highest == Activity.STUCK && blockedCpuNs != before ? Activity.WORKING : highest;
    }

    private void note(Thread thread, Sample sample) {
        if (!sample.runs("StallWatch.idleLong") && !thread.isVirtual()) {
            blocked.add(thread);
        }
    }

    private Activity others() {
        Map<Thread, StackTraceElement[]> stacks = Thread.getAllStackTraces();
        Optional<String> carriersTimer = stacks.keySet().stream()
                .filter(Census::isCarrier)
                .map(carrier -> carrier.getName().replaceFirst("worker-\\d+$", "delayScheduler"))
                .findAny();
        virtualThreadInLibrary = false;
        Optional<VirtualThreads> listed = virtualThreads.filter(VirtualThreads::areQuickToList);
        Activity highest = listed.map(this::judgeEach).orElse(Activity.STUCK);
        for (Map.Entry<Thread, StackTraceElement[]> entry : stacks.entrySet()) {
            Thread thread = entry.getKey();
            Sample sample = sample(thread, entry.getValue());
            if (sample.runs("ProcessHandleImpl.waitForProcessExit0")) {
                highest = higher(highest, Activity.WAKEFUL);
            } else if (isCarrier(thread)
                    || sample.runs("sun.nio.ch.Poller.pollerLoop")
                    || carriersTimer.filter(thread.getName()::equals).isPresent()) {
                highest = listed.isPresent() ? highest : higher(highest, judgeUnseenBy(sample));
                if (!virtualThreadInLibrary) {
                    note(thread, sample);
                }
            } else if (isProgramThread(thread) && counts(thread, sample)) {
                highest = higher(highest, judge(sample));
                note(thread, sample);
            }
        }
        return highest;
    }

    /** Virtual threads that cannot be listed are judged by the threads that run and wake them. */
    private static Activity judgeUnseenBy(Sample servant) {
        return servant.runs("VirtualThread.runContinuation") ? Activity.WORKING : judge(servant);
    }

    private Activity judgeEach(VirtualThreads all) {
        Activity highest = Activity.STUCK;
        Set<Thread> mayRun = new HashSet<>();
        Map<Thread, Thread.State> states = new HashMap<>();
        for (Thread thread : all.list().toList()) {
            Sample sample = sample(thread, thread.getStackTrace());
            boolean inLibrary = sample.runs("StallWatch.idleLong");
            boolean counts = !sample.runs("sun.nio.ch.Poller.subPollerLoop") && counts(thread, sample);
            if (counts) {
                // One without frames has just begun or ended.
                highest = higher(highest, sample.frames.isEmpty() ? Activity.WORKING : judge(sample));
            }
            if (highest == Activity.WORKING) {
                return highest;
            }
            if (inLibrary || !counts) {
                mayRun.add(thread);
            }
            virtualThreadInLibrary |= inLibrary;
            states.put(thread, sample.state);
        }
        for (int look = 0; look < LOOKS_AT_VIRTUAL_THREADS; look++) {
            if (all.list().anyMatch(thread -> thread.getState() != states.get(thread) && !mayRun.contains(thread))) {
                return Activity.WORKING;
            }
        }
        return highest;
    }

    private boolean counts(Thread thread, Sample sample) {
        return !lenient
                || thread.threadId() > first.threadId()
                || isTimer(sample)
                || sample.runs(
                        "ForkJoinTask.doExec",
                        "FutureTask.run",
                        "ThreadPoolExecutor.runWorker",
                        "CompletableFuture$AsyncRun.run",
                        "CompletableFuture$AsyncSupply.run");
    }

    private static boolean isTimer(Sample sample) {
        return sample.runs(
                "DelayedWorkQueue.take", "DelayedWorkQueue.poll", "DelayScheduler.loop", "TimerThread.mainLoop");
    }

    private static boolean isCarrier(Thread thread) {
        return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
    }

    private static boolean isProgramThread(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        return group != null
                && group.getParent() != null
                && !group.getName().equals("InnocuousThreadGroup")
                && !BYSTANDER.matcher(thread.getName()).matches();
    }

    private static Activity judge(Sample sample) {
        if (sample.runs("StallWatch.idleLong")) {
            return sample.runs("StallWatch.idleBlocked") ? Activity.STUCK : Activity.WAKEFUL;
        }
        if (sample.frames.isEmpty()
                || (!isTimer(sample) && sample.runs("ThreadPoolExecutor.getTask", "ForkJoinPool.awaitWork"))) {
            return Activity.STUCK;
        }
        return switch (sample.state) {
            case WAITING, BLOCKED -> sample.runs("sun.nio.ch.Poller.poll") ? Activity.WAKEFUL : Activity.STUCK;
            case TERMINATED -> Activity.STUCK;
            case TIMED_WAITING -> Activity.WAKEFUL;
            case NEW, RUNNABLE -> sample.inNativeCall ? Activity.WAKEFUL : Activity.WORKING;
        };
    }

    private static Sample sample(Thread thread, StackTraceElement[] stack) {
        return new Sample(
                thread.getState(),
                Stream.of(stack)
                        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                        .toList(),
                stack.length > 0 && stack[0].isNativeMethod() && CallSite.isJdk(stack[0].getClassName()));
    }

    private static Activity higher(Activity one, Activity other) {
        return one.compareTo(other) >= 0 ? one : other;
    }
}
