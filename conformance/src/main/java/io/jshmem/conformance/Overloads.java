package io.jshmem.conformance;

import io.jshmem.SymmetricArray;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls methods by name, so that a case is written once for a method that the API has for each element type. */
final class Overloads {
    private Overloads() {}

    /** Calls the overload for the arguments' exact types, with wrappers as primitives. Returns null for a void method. */
    static @Nullable Object call(Object target, String name, Object... arguments) {
        Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        Class<?>[] unwrapped = MethodType.methodType(void.class, types).unwrap().parameterArray();
        return invoke(() -> target.getClass().getMethod(name, unwrapped).invoke(target, arguments));
    }

    /** Calls the overload of a transfer whose local side, the argument at {@code local}, is of the right form. */
    static void transfer(Class<?> owner, @Nullable Object target, String name, int local, List<Object> arguments) {
        Object side = arguments.get(local);
        Class<?> form = side instanceof MemorySegment
                ? MemorySegment.class
                : side instanceof SymmetricArray ? SymmetricArray.class : Object.class;
        Method overload = Stream.of(owner.getMethods())
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == arguments.size())
                .filter(method -> method.getParameterTypes()[local] == form)
                .findFirst()
                .orElseThrow();
        invoke(() -> overload.invoke(target, arguments.toArray()));
    }

    private interface Invocation {
        @Nullable
        Object run() throws ReflectiveOperationException;
    }

    private static @Nullable Object invoke(Invocation invocation) {
        try {
            return invocation.run();
        } catch (ReflectiveOperationException e) {
            throw e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException thrown
                    ? thrown
                    : new IllegalStateException(e);
        }
    }
}
