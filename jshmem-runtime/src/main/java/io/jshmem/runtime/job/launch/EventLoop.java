package io.jshmem.runtime.job.launch;

import java.time.Duration;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Tasks from any thread, run in order by the one thread that owns a job's state. */
final class EventLoop implements Executor {
    private static final Duration MAX_DELAY = Duration.ofDays(36_500);

    private final DelayQueue<Task> tasks = new DelayQueue<>();
    private final AtomicLong sequence = new AtomicLong();

    @Override
    public void execute(Runnable action) {
        schedule(Duration.ZERO, action);
    }

    void schedule(Duration delay, Runnable action) {
        long delayNs = (delay.compareTo(MAX_DELAY) < 0 ? delay : MAX_DELAY).toNanos();
        tasks.add(new Task(System.nanoTime() + delayNs, sequence.getAndIncrement(), action));
    }

    void runNext() throws InterruptedException {
        tasks.take().action().run();
    }

    private record Task(long dueNs, long order, Runnable action) implements Delayed {
        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(dueNs - System.nanoTime(), TimeUnit.NANOSECONDS);
        }

        @Override
        public int compareTo(Delayed other) {
            Task task = (Task) other;
            return dueNs == task.dueNs ? Long.compare(order, task.order) : Long.signum(dueNs - task.dueNs);
        }
    }
}
