package io.jshmem.conformance;

import java.beans.Expression;
import org.jspecify.annotations.Nullable;

/** Calls methods by name, so that a case is written once for a method that the API has for each element type. */
final class Overloads {
    private Overloads() {}

    /**
     * Calls the overload that takes these arguments, with wrappers as primitives. The target of a static method is its
     * class. Returns null for a void method.
     */
    static @Nullable Object call(Object target, String name, @Nullable Object... arguments) {
        try {
            return new Expression(target, name, arguments).getValue();
        } catch (Exception e) {
            throw e instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
        }
    }

    /** Returns a count of a transfer's {@code local} elements: an int for a Java array, and otherwise a long. */
    static Object count(Object local, int elements) {
        return local.getClass().isArray() ? (Object) elements : (Object) (long) elements;
    }
}
