package io.jshmem.conformance;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Calls methods by name, so that a case is written once for a method that the API has for each element type. */
final class Overloads {
    private Overloads() {}

    /** Calls the overload for the arguments' exact types, with wrappers as primitives. Returns null for a void method. */
    static @Nullable Object call(Object target, String name, Object... arguments) {
        Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        Class<?>[] unwrapped = MethodType.methodType(void.class, types).unwrap().parameterArray();
        try {
            return target.getClass().getMethod(name, unwrapped).invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException thrown
                    ? thrown
                    : new IllegalStateException(e);
        }
    }
}
