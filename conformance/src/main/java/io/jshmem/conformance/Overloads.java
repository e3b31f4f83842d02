package io.jshmem.conformance;

import java.beans.Expression;
import org.jspecify.annotations.Nullable;

/** Calls methods by name, so that a case is written once for a method that the API has for each element type. */
final class Overloads {
    private Overloads() {}

    /** Calls the overload that takes these arguments, with wrappers as primitives. Returns null for a void method. */
    static @Nullable Object call(Object target, String name, @Nullable Object... arguments) {
        try {
            return new Expression(target, name, arguments).getValue();
        } catch (Exception e) {
            throw e instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
        }
    }
}
