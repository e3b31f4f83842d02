package io.jshmem.runtime.host;

import io.jshmem.ShmemException;
import io.jshmem.spi.ThreadPauses;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A shutdown hook that distinguishes a successful exit from a failure. A hook is not given the exit status, so this
 * reads it from the log record that {@link Runtime#exit} writes first.
 */
public final class ExitStatusHook extends Handler {
    private static final Pattern STATUS = Pattern.compile("Runtime\\.exit\\((-?\\d+)\\)");

    private static final long OTHER_HOOKS_NS = 1_000_000_000;
    private static final String LOGGER = "java.lang.Runtime";

    /** Keeps its level and its handlers when the program resets or configures the logging. */
    private static final class PersistentLogger extends Logger {
        PersistentLogger() {
            super(LOGGER, null);
        }

        @Override
        public void setLevel(@Nullable Level level) {
            super.setLevel(Level.FINE);
        }

        @Override
        public void removeHandler(Handler handler) {
            if (!(handler instanceof ExitStatusHook)) {
                super.removeHandler(handler);
            }
        }
    }

    /** A strong reference, because a logger that is garbage-collected loses its level. */
    private final Logger exits = findLogger();

    private volatile @Nullable String status;

    private ExitStatusHook() {}

    /**
     * When the JVM exits, runs {@code finish} if main has returned or the status is 0. Otherwise it passes the reason
     * to {@code fail}.
     */
    public static void install(Runnable finish, Consumer<String> fail) {
        ExitStatusHook hook = new ExitStatusHook();
        if (!hook.exits.isLoggable(Level.FINE)) {
            hook.exits.setLevel(Level.FINE);
            hook.exits.setUseParentHandlers(false);
        }
        hook.exits.addHandler(hook);
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> hook.failure().ifPresentOrElse(fail, () -> finishOrHalt(finish)), "jshmem-finalize"));
    }

    /**
     * An exception in a hook does not change the exit status, so this halts the JVM. Other hooks get the time that the
     * launcher would give them.
     */
    private static void finishOrHalt(Runnable finish) {
        try {
            finish.run();
        } catch (ShmemException e) {
            System.err.println("jshmem: " + e.getMessage());
            ThreadPauses.park(OTHER_HOOKS_NS);
            Runtime.getRuntime().halt(1);
        }
    }

    private static Logger findLogger() {
        Logger persistent = new PersistentLogger();
        return LogManager.getLogManager().addLogger(persistent) ? persistent : Logger.getLogger(LOGGER);
    }

    private Optional<String> failure() {
        String seen = status;
        if (seen != null) {
            return seen.equals("0") ? Optional.empty() : Optional.of("it called System.exit(" + seen + ")");
        }
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> Stream.of(thread.getValue())
                        .anyMatch(frame -> frame.getClassName().startsWith("java.lang.Terminator")))
                .map(thread -> "it got " + thread.getKey().getName().replace(" handler", ""))
                .findAny();
    }

    @Override
    public void publish(LogRecord record) {
        Throwable call = record.getThrown();
        Matcher text = STATUS.matcher(call == null ? "" : String.valueOf(call.getMessage()));
        if (status == null && text.matches()) {
            status = text.group(1);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
