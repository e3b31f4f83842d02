package io.jshmem;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.RecordShape;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The codec of a record class: its components in order, each but a primitive behind a byte that says if it is null. */
final class RecordCodec<R> implements Codecs.Known<R> {
    private static final Map<Class<?>, Codec<?>> PLAIN = Map.ofEntries(
            Map.entry(Boolean.class, Codecs.<Boolean>of("boolean", DataOutput::writeBoolean, DataInput::readBoolean)),
            Map.entry(Byte.class, Codecs.<Byte>of("byte", (out, value) -> out.writeByte(value), DataInput::readByte)),
            Map.entry(
                    Character.class,
                    Codecs.<Character>of("char", (out, value) -> out.writeChar(value), DataInput::readChar)),
            Map.entry(
                    Short.class,
                    Codecs.<Short>of("short", (out, value) -> out.writeShort(value), DataInput::readShort)),
            Map.entry(
                    Float.class,
                    Codecs.<Float>of(
                            "float",
                            (out, value) -> out.writeInt(Float.floatToRawIntBits(value)),
                            in -> Float.intBitsToFloat(in.readInt()))),
            Map.entry(Integer.class, INT),
            Map.entry(Long.class, LONG),
            Map.entry(Double.class, DOUBLE),
            Map.entry(String.class, STRING),
            Map.entry(boolean[].class, BOOLEAN_ARRAY),
            Map.entry(byte[].class, BYTE_ARRAY),
            Map.entry(char[].class, CHAR_ARRAY),
            Map.entry(short[].class, SHORT_ARRAY),
            Map.entry(int[].class, INT_ARRAY),
            Map.entry(long[].class, LONG_ARRAY),
            Map.entry(float[].class, FLOAT_ARRAY),
            Map.entry(double[].class, DOUBLE_ARRAY));

    private static final ClassValue<RecordCodec<?>> MADE = new ClassValue<>() {
        @Override
        protected RecordCodec<?> computeValue(Class<?> type) {
            return new RecordCodec<>(type, new LinkedHashMap<>());
        }
    };

    /** Lets a reference be null. */
    private record OrNull(Codec<Object> codec) implements Codec<Object> {
        @Override
        public void write(@Nullable Object value, DataOutput out) throws IOException {
            out.writeBoolean(value != null);
            if (value != null) {
                codec.write(value, out);
            }
        }

        @Override
        @SuppressWarnings("NullAway") // Only a record's own components and collections take what this returns.
        public Object read(DataInput in) throws IOException {
            return in.readBoolean() ? codec.read(in) : null;
        }
    }

    private final Class<R> type;
    private final RecordShape shape;
    private final List<Codec<Object>> parts = new ArrayList<>();
    private final String name;

    /** {@code seen} has the records and enums met so far, so that a record may hold its own kind. */
    private RecordCodec(Class<R> type, Map<Class<?>, Codec<?>> seen) {
        this.type = type;
        this.shape = new RecordShape(type);
        int first = seen.size();
        seen.put(type, this);
        for (RecordComponent component : shape.components()) {
            parts.add(codecOf(component.getGenericType(), component, seen));
        }
        this.name = String.join(
                " with ",
                seen.keySet().stream()
                        .skip(first)
                        .map(met -> met.isRecord() ? new RecordShape(met).toString() : met.getName() + names(met))
                        .toList());
    }

    @SuppressWarnings("unchecked") // Each is stored under its own class.
    static <R> Codec<R> of(Class<R> type) {
        return (Codec<R>) MADE.get(type);
    }

    @Override
    public void write(R value, DataOutput out) throws IOException {
        requireNonNull(value, () -> "null is no " + type.getName());
        for (int i = 0; i < parts.size(); i++) {
            parts.get(i).write(shape.component(value, i), out);
        }
    }

    @Override
    public R read(DataInput in) throws IOException {
        Object[] values = new Object[parts.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = parts.get(i).read(in);
        }
        return type.cast(shape.make(values));
    }

    @Override
    public String toString() {
        return name;
    }

    @SuppressWarnings("unchecked") // A component holds only values of its declared type.
    private static Codec<Object> codecOf(Type type, RecordComponent component, Map<Class<?>, Codec<?>> seen) {
        if (type instanceof Class<?> primitive && primitive.isPrimitive()) {
            return (Codec<Object>) requireNonNull(
                    PLAIN.get(MethodType.methodType(primitive).wrap().returnType()));
        }
        return new OrNull((Codec<Object>) referenceCodec(type, component, seen));
    }

    private static Codec<?> referenceCodec(Type type, RecordComponent component, Map<Class<?>, Codec<?>> seen) {
        if (type instanceof Class<?> plain) {
            Codec<?> known = PLAIN.getOrDefault(plain, seen.get(plain));
            if (known != null) {
                return known;
            } else if (plain.isRecord()) {
                return new RecordCodec<>(plain, seen);
            } else if (plain.isEnum()) {
                Codec<?> codec = enums(plain);
                seen.put(plain, codec);
                return codec;
            } else if (plain.isArray()) {
                return arrays(plain.componentType(), codecOf(plain.componentType(), component, seen));
            }
        } else if (type instanceof WildcardType wildcard) {
            return referenceCodec(wildcard.getUpperBounds()[0], component, seen);
        } else if (type instanceof GenericArrayType array) {
            Type element = array.getGenericComponentType();
            Codec<Object> elements = codecOf(element, component, seen);
            return arrays(erasure(element), elements);
        } else if (type instanceof ParameterizedType generic
                && List.of(List.class, Set.class, Map.class).contains(generic.getRawType())) {
            Type[] arguments = generic.getActualTypeArguments();
            Codec<Object> first = codecOf(arguments[0], component, seen);
            return arguments.length == 2
                    ? Codecs.maps(first, codecOf(arguments[1], component, seen))
                    : Codecs.<Object, Collection<Object>>collections(
                            type.getTypeName(),
                            first,
                            generic.getRawType() == List.class ? ArrayList::new : LinkedHashSet::new);
        }
        throw new IllegalArgumentException(
                "the record " + component.getDeclaringRecord().getName()
                        + " cannot be sent: its component " + component.getName() + " holds " + type.getTypeName()
                        + ". Use primitives, strings, enums, such records, and arrays, Lists, Sets and Maps of these,"
                        + " or implement Codec");
    }

    private static Class<?> erasure(Type type) {
        return type instanceof GenericArrayType array
                ? erasure(array.getGenericComponentType()).arrayType()
                : (Class<?>) ((ParameterizedType) type).getRawType();
    }

    private static List<String> names(Class<?> enumeration) {
        return Arrays.stream(enumeration.getEnumConstants())
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
    }

    private static Codec<Object> enums(Class<?> type) {
        List<Object> constants = List.of((Object[]) type.getEnumConstants());
        return Codecs.of(
                type.getName(),
                (out, value) -> Codecs.writeLength(((Enum<?>) value).ordinal(), out),
                in -> constants.get(Codecs.readLength(in, 0)));
    }

    private static Codec<Object[]> arrays(Class<?> element, Codec<Object> elements) {
        return Codecs.of(
                element.getTypeName() + "[]",
                (out, array) -> {
                    Codecs.writeLength(array.length, out);
                    for (Object value : array) {
                        elements.write(value, out);
                    }
                },
                in -> {
                    Object[] array = (Object[]) Array.newInstance(element, Codecs.readLength(in, 1));
                    for (int i = 0; i < array.length; i++) {
                        array[i] = elements.read(in);
                    }
                    return array;
                });
    }
}
