package io.jshmem.bench.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/** The timed loop, as the sampler sees it. */
interface TimedLoop {
    /** Returns a copy of {@link TimedLoopTemplate} as a hidden class, with a type profile and compiled code of its own. */
    static TimedLoop fresh() {
        try (InputStream template = requireNonNull(TimedLoop.class.getResourceAsStream("TimedLoopTemplate.class"))) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClass(template.readAllBytes(), true)
                    .lookupClass();
            return (TimedLoop) copy.getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot copy the timed loop", e);
        }
    }

    /** Sets what the loop calls. */
    void load(Operation call, Runnable then);

    /** Makes the calls numbered {@code from} up to {@code to}. It allocates unless the optimizing compiler has compiled it. */
    void run(int from, int to);
}
