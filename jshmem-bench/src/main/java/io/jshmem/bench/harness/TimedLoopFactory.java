package io.jshmem.bench.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;

/** Makes copies of {@link TimedLoopTemplate} as hidden classes, each with a type profile and compiled code of its own. */
final class TimedLoopFactory {
    private final byte[] template;

    TimedLoopFactory() {
        try (InputStream in = requireNonNull(TimedLoopTemplate.class.getResourceAsStream("TimedLoopTemplate.class"))) {
            template = in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    TimedLoop fresh() {
        try {
            Class<?> copy =
                    MethodHandles.lookup().defineHiddenClass(template, true).lookupClass();
            return (TimedLoop) copy.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot copy the timed loop", e);
        }
    }
}
