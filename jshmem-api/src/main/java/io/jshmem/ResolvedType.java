package io.jshmem;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A class with its type arguments, in which no type variable is left. An array's one argument is its element type. */
record ResolvedType(Class<?> raw, List<ResolvedType> arguments) {
    /** A variable that nothing binds becomes {@code Object}. */
    static ResolvedType of(Type type) {
        return resolve(type, Map.of());
    }

    /** Resolves a type that this class declares, in which its type variables may occur. */
    ResolvedType member(Type type) {
        Map<Type, ResolvedType> variables = new HashMap<>();
        bindAll(raw.getTypeParameters(), variables);
        return resolve(type, variables);
    }

    /** Returns a class that implements this interface, with its arguments: {@code Some<Long>} for {@code Option<Long>}. */
    ResolvedType subtype(Class<?> implementation) {
        Map<Type, ResolvedType> variables = new HashMap<>();
        for (Type implemented : implementation.getGenericInterfaces()) {
            bind(implemented, variables);
        }
        return new ResolvedType(implementation, resolveAll(implementation.getTypeParameters(), variables));
    }

    ResolvedType boxed() {
        return raw.isPrimitive() ? of(MethodType.methodType(raw).wrap().returnType()) : this;
    }

    /** Returns the number of classes that the type names, counting repeats. */
    int size() {
        return 1 + arguments.stream().mapToInt(ResolvedType::size).sum();
    }

    @Override
    public String toString() {
        if (raw.isArray()) {
            return arguments.getFirst() + "[]";
        }
        return arguments.isEmpty()
                ? raw.getTypeName()
                : arguments.stream()
                        .map(ResolvedType::toString)
                        .collect(Collectors.joining(", ", raw.getTypeName() + "<", ">"));
    }

    /** Binds each variable in a pattern to the part of this type that is in its place. */
    private void bind(Type pattern, Map<Type, ResolvedType> variables) {
        if (pattern instanceof TypeVariable<?>) {
            variables.put(pattern, this);
        } else if (pattern instanceof ParameterizedType generic && generic.getRawType() == raw) {
            bindAll(generic.getActualTypeArguments(), variables);
        } else if (pattern instanceof GenericArrayType array && raw.isArray()) {
            arguments.getFirst().bind(array.getGenericComponentType(), variables);
        }
    }

    private void bindAll(Type[] patterns, Map<Type, ResolvedType> variables) {
        for (int i = 0; i < arguments.size(); i++) {
            arguments.get(i).bind(patterns[i], variables);
        }
    }

    private static ResolvedType resolve(Type type, Map<Type, ResolvedType> variables) {
        return switch (type) {
            case Class<?> plain ->
                new ResolvedType(plain, plain.isArray() ? List.of(of(plain.componentType())) : List.of());
            case WildcardType wildcard -> resolve(wildcard.getUpperBounds()[0], variables);
            case ParameterizedType generic ->
                new ResolvedType(
                        (Class<?>) generic.getRawType(), resolveAll(generic.getActualTypeArguments(), variables));
            case GenericArrayType array -> {
                ResolvedType element = resolve(array.getGenericComponentType(), variables);
                yield new ResolvedType(element.raw.arrayType(), List.of(element));
            }
            default -> variables.getOrDefault(type, of(Object.class));
        };
    }

    private static List<ResolvedType> resolveAll(Type[] types, Map<Type, ResolvedType> variables) {
        return Stream.of(types).map(type -> resolve(type, variables)).toList();
    }
}
