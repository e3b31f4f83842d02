package io.jshmem.runtime.debug;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Records the first threads of a PE that die of an exception. From init to finalize it is the JVM's default handler, and
 * passes each exception on to the previous one.
 */
final class UncaughtExceptionRecorder implements Thread.UncaughtExceptionHandler, AutoCloseable {
    private static final int KEPT = 3;
    private static final int MAX_TEXT = 200;

    private final InheritableThreadLocal<Boolean> startedByThisPe = new InheritableThreadLocal<>();
    private final boolean wholeJvm;
    final List<String> lines = new CopyOnWriteArrayList<>();
    private volatile Thread.@Nullable UncaughtExceptionHandler next;

    /** Listens for the threads that the calling one starts, or for all. */
    UncaughtExceptionRecorder(boolean wholeJvm) {
        this.wholeJvm = wholeJvm;
        startedByThisPe.set(true);
        synchronized (UncaughtExceptionRecorder.class) {
            next = Thread.getDefaultUncaughtExceptionHandler();
            Thread.setDefaultUncaughtExceptionHandler(this);
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        if ((wholeJvm || startedByThisPe.get() != null) && lines.size() < KEPT) {
            String name = thread.getName().isEmpty() ? "#" + thread.threadId() : '"' + thread.getName() + '"';
            String text = ("had a thread, " + name + ", that died of " + failure).replaceAll("\\R", " ");
            lines.add(text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text);
        }
        Thread.UncaughtExceptionHandler usual = next;
        if (usual != null) {
            usual.uncaughtException(thread, failure);
        } else {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            failure.printStackTrace(System.err);
        }
    }

    @Override
    public void close() {
        startedByThisPe.remove();
        synchronized (UncaughtExceptionRecorder.class) {
            Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
            if (equals(handler)) {
                Thread.setDefaultUncaughtExceptionHandler(next);
            }
            while (handler instanceof UncaughtExceptionRecorder other) {
                if (equals(other.next)) {
                    other.next = next;
                }
                handler = other.next;
            }
        }
    }
}
