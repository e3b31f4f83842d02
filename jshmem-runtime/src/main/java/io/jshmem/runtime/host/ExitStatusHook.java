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
 * Tells a JVM that ends well from one that fails. A shutdown hook is not given the exit status, but {@link Runtime#exit}
 * logs it first.
 */
public final class ExitStatusHook extends Handler {
    private static final Pattern STATUS = Pattern.compile("Runtime\\.exit\\((-?\\d+)\\)");

    private static final long OTHER_HOOKS_NS = 1_000_000_000;
    private static final String LOGGER = "java.lang.Runtime";

    /** Keeps its level and its handlers when the program resets or configures the logging. */
    private static final class LastingLogger extends Logger {
        LastingLogger() {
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

    /** Held here, since a logger that nobody refers to loses its level. */
    private final Logger exits = findLogger();

    private volatile @Nullable String status;

    private ExitStatusHook() {}

    /** At the JVM's exit, runs {@code finish} after main's end or a status of 0, and else gives {@code fail} the reason. */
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

    /** What a hook throws does not change the exit status. The JVM's other hooks get as long as the launcher would give them. */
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
        Logger lasting = new LastingLogger();
        return LogManager.getLogManager().addLogger(lasting) ? lasting : Logger.getLogger(LOGGER);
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
