package io.jshmem.runtime.debug;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.regex.Matcher;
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

    private static final Pattern DUMPED_THREAD = Pattern.compile("#(\\d+) \".*\" (virtual )?([A-Z_]+) .*");
    private static final Pattern DUMPED_FRAME = Pattern.compile("\\s+at (?:[^(\\n]*/)?([^(\\n]*)\\(");

    private final Thread first;
    private final boolean lenient;

    /** The threads of the last census that wait outside the library or carry such threads, and their CPU time then. */
    private final List<Thread> blocked = new ArrayList<>();

    private long blockedCpuNs;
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
        String carriersTimer = stacks.keySet().stream()
                .filter(Census::isCarrier)
                .map(carrier -> carrier.getName().replaceFirst("worker-\\d+$", "delayScheduler"))
                .findAny()
                .orElse("");
        Activity highest = Activity.STUCK;
        for (Map.Entry<Thread, StackTraceElement[]> entry : stacks.entrySet()) {
            Thread thread = entry.getKey();
            Sample sample = sample(thread, entry.getValue());
            if (sample.runs("ProcessHandleImpl.waitForProcessExit0")) {
                highest = higher(highest, Activity.WAKEFUL);
            } else if (thread.getName().equals("VirtualThread-unblocker")) {
                virtualThreadInLibrary = false;
                highest = higher(highest, virtualThreads());
                if (!virtualThreadInLibrary) {
                    stacks.keySet().stream().filter(Census::isCarrier).forEach(blocked::add);
                }
            } else if (isProgramThread(thread)
                    && (carriersTimer.isEmpty() || !thread.getName().equals(carriersTimer))
                    && counts(thread.threadId(), sample)) {
                highest = higher(highest, judge(sample));
                note(thread, sample);
            }
        }
        return highest;
    }

    /** Only a dump to a file shows virtual threads. */
    private Activity virtualThreads() {
        try {
            Path folder = Files.createTempDirectory("jshmem-threads");
            Path dump = folder.resolve("dump").toAbsolutePath();
            try {
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
                try (Scanner threads = new Scanner(dump, StandardCharsets.UTF_8).useDelimiter("\\n(?=#\\d)")) {
                    return threads.tokens().map(this::judgeIfVirtual).reduce(Activity.STUCK, Census::higher);
                }
            } finally {
                Files.deleteIfExists(dump);
                Files.delete(folder);
            }
        } catch (IOException unknown) {
            return Activity.WAKEFUL;
        }
    }

    private Activity judgeIfVirtual(String dumped) {
        Matcher head = DUMPED_THREAD.matcher(dumped);
        if (!head.lookingAt() || head.group(2) == null || dumped.contains("sun.nio.ch.Poller.subPollerLoop")) {
            return Activity.STUCK;
        }
        List<String> frames = DUMPED_FRAME
                .matcher(dumped)
                .results()
                .map(frame -> frame.group(1))
                .toList();
        Sample sample = new Sample(Thread.State.valueOf(head.group(3)), frames, false);
        virtualThreadInLibrary |= sample.runs("StallWatch.idleLong");
        if (!counts(Long.parseLong(head.group(1)), sample)) {
            return Activity.STUCK;
        }
        return frames.isEmpty() ? Activity.WORKING : judge(sample);
    }

    private boolean counts(long id, Sample sample) {
        return !lenient
                || id > first.threadId()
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
                && !isCarrier(thread)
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
