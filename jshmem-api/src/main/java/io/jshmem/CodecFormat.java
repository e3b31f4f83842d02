package io.jshmem;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names a codec's encoding, for members to compare. A program's codec is named by its class and by the immutable values
 * in its final fields, which are its parameters. Anything mutable may be a buffer, a cache or a counter, in which members
 * with one encoding rightly differ, so it is left out.
 */
final class CodecFormat {
    private static final String LEFT_OUT = "_";

    /** The class in which the JDK nests the results of {@code List.of}, {@code Set.of} and {@code Map.of}. */
    private static final Class<?> UNMODIFIABLE = List.of().getClass().getNestHost();

    private static final ClassValue<List<Field>> FINAL_FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, owner -> owner != Object.class, Class::getSuperclass)
                    .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
                    .filter(field -> (field.getModifiers() & (Modifier.FINAL | Modifier.STATIC)) == Modifier.FINAL)
                    .filter(Field::trySetAccessible)
                    .sorted(Comparator.comparing(Field::getName))
                    .toList();
        }
    };

    /** The objects whose fields are being described, since codecs of recursive types refer to each other. */
    private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>(2));

    private CodecFormat() {}

    static String of(Codec<?> codec) {
        return codec instanceof BuiltinCodec<?> ? codec.toString() : "the type of " + new CodecFormat().object(codec);
    }

    static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private String object(Object object) {
        Class<?> type = object.getClass();
        if (type.isHidden() || Proxy.isProxyClass(type)) {
            return "a generated codec";
        }
        StringJoiner parameters = new StringJoiner(", ", "[", "]").setEmptyValue("");
        if (enclosing.add(object)) {
            for (Field field : FINAL_FIELDS.get(type)) {
                String value = value(read(field, object));
                if (!value.equals(LEFT_OUT)) {
                    parameters.add(field.getName() + "=" + value);
                }
            }
            enclosing.remove(object);
        }
        return type.getName() + parameters;
    }

    private String value(@Nullable Object value) {
        if (value == null) {
            return LEFT_OUT;
        } else if (value instanceof String text) {
            return quote(text);
        } else if (value instanceof Class<?> type) {
            return type.getName();
        } else if (value instanceof BuiltinCodec<?>) {
            return value.toString();
        } else if (value instanceof Enum<?> constant) {
            return constant.getDeclaringClass().getName() + "." + constant.name();
        } else if (value instanceof Codec<?> || value instanceof Record) {
            return object(value);
        } else if (value instanceof Optional<?> optional) {
            return optional.map(this::value).toString();
        } else if (value instanceof Collection<?> || value instanceof Map<?, ?>) {
            return value.getClass().getNestHost() == UNMODIFIABLE ? elements(value) : LEFT_OUT;
        }
        return isScalar(value) ? value.toString() : LEFT_OUT;
    }

    /** Sorts those of a set or map, whose order differs from one JVM to the next. */
    private String elements(Object collection) {
        List<String> elements = new ArrayList<>();
        if (collection instanceof Map<?, ?> map) {
            map.forEach((key, value) -> elements.add(value(key) + "=" + value(value)));
        } else {
            ((Collection<?>) collection).forEach(element -> elements.add(value(element)));
        }
        if (!(collection instanceof List<?>)) {
            Collections.sort(elements);
        }
        return elements.toString();
    }

    private static boolean isScalar(Object value) {
        Class<?> type = value.getClass();
        return MethodType.methodType(type).hasWrappers()
                || value instanceof Charset
                || value instanceof ByteOrder
                || value instanceof ZoneId
                || ValueCodecs.find(type) != null;
    }

    private static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(field + " was made accessible", e);
        }
    }
}
