package io.jshmem.bench.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;

/** Makes copies of {@link LoopTemplate} as hidden classes, each with a type profile and compiled code of its own. */
final class Loops {
    private final byte[] template;

    Loops() {
        try (InputStream in = requireNonNull(LoopTemplate.class.getResourceAsStream("LoopTemplate.class"))) {
            template = in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Loop fresh() {
        try {
            Class<?> copy =
                    MethodHandles.lookup().defineHiddenClass(template, true).lookupClass();
            return (Loop) copy.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot copy the timed loop", e);
        }
    }
}
