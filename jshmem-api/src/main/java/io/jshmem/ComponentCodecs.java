package io.jshmem;

import io.jshmem.spi.RecordShape;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the codecs of one record's components from their declared types. */
final class ComponentCodecs {
    /** A generic record can refer to ever more deeply nested types of itself, so the recursion needs a limit. */
    private static final int MAX_TYPE_NESTING = 32;

    private static final Map<Class<?>, Codec<?>> BASIC_CODECS = Map.ofEntries(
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
            Map.entry(Integer.class, Codec.INT),
            Map.entry(Long.class, Codec.LONG),
            Map.entry(Double.class, Codec.DOUBLE),
            Map.entry(String.class, Codec.STRING),
            Map.entry(boolean[].class, Codec.BOOLEAN_ARRAY),
            Map.entry(byte[].class, Codec.BYTE_ARRAY),
            Map.entry(char[].class, Codec.CHAR_ARRAY),
            Map.entry(short[].class, Codec.SHORT_ARRAY),
            Map.entry(int[].class, Codec.INT_ARRAY),
            Map.entry(long[].class, Codec.LONG_ARRAY),
            Map.entry(float[].class, Codec.FLOAT_ARRAY),
            Map.entry(double[].class, Codec.DOUBLE_ARRAY));

    /** A class with its type arguments, in which no type variable is left. An array's one argument is its element type. */
    private record Resolved(Class<?> raw, List<Resolved> arguments) {
        static Resolved of(Class<?> type) {
            return new Resolved(type, type.isArray() ? List.of(of(type.componentType())) : List.of());
        }

        int nesting() {
            return 1 + arguments.stream().mapToInt(Resolved::nesting).max().orElse(0);
        }

        @Override
        public String toString() {
            return raw.isArray()
                    ? arguments.getFirst() + "[]"
                    : raw.getTypeName()
                            + (arguments.isEmpty()
                                    ? ""
                                    : arguments.stream()
                                            .map(Resolved::toString)
                                            .collect(Collectors.joining(", ", "<", ">")));
        }
    }

    /** Lets a reference be null. */
    private record Nullability(BuiltinCodec<Object> codec) implements BuiltinCodec<Object> {
        @Override
        public void write(@Nullable Object value, DataOutput out, int depth) throws IOException {
            out.writeBoolean(value != null);
            if (value != null) {
                codec.write(value, out, depth);
            }
        }

        @Override
        @SuppressWarnings("NullAway") // Only a record's own components and collections take what this returns.
        public Object read(DataInput in, int depth) throws IOException {
            return in.readBoolean() ? codec.read(in, depth) : null;
        }

        @Override
        public String toString() {
            return codec.toString();
        }
    }

    /** A sealed interface: the index of the value's class among those permitted, and then the value. */
    private record Sealed(Resolved type, List<Class<?>> classes, List<BuiltinCodec<Object>> codecs)
            implements BuiltinCodec<Object> {
        @Override
        public void write(Object value, DataOutput out, int depth) throws IOException {
            int index = 0;
            while (!classes.get(index).isInstance(value)) {
                index++;
            }
            Codecs.writeLength(index, out);
            codecs.get(index).write(value, out, depth);
        }

        @Override
        public Object read(DataInput in, int depth) throws IOException {
            return codecs.get(Codecs.readLength(in, 0)).read(in, depth);
        }

        @Override
        public String toString() {
            return type.toString();
        }
    }

    private final Map<Resolved, BuiltinCodec<?>> seen = new HashMap<>();

    /** A description of each record, enum and sealed interface encountered. Together they are the format. */
    private final Set<String> descriptions = new LinkedHashSet<>();

    BuiltinCodec<?> ofRecord(Class<?> type) {
        RecordCodec<?> codec = recordCodec(Resolved.of(type));
        codec.rename(String.join(" with ", descriptions));
        return codec;
    }

    private RecordCodec<?> recordCodec(Resolved type) {
        RecordShape shape = new RecordShape(type.raw);
        RecordCodec<?> codec = new RecordCodec<>(type.raw, shape, type.toString());
        seen.put(type, codec);
        descriptions.add(shape.toString());
        Map<Type, Resolved> variables = bind(type.raw.getTypeParameters(), type.arguments);
        for (RecordComponent component : shape.components()) {
            codec.addComponent(codecOf(resolve(component.getGenericType(), variables), component));
        }
        return codec;
    }

    private BuiltinCodec<Object> codecOf(Resolved type, RecordComponent component) {
        return type.raw.isPrimitive()
                ? referenceCodec(
                        Resolved.of(MethodType.methodType(type.raw).wrap().returnType()), component)
                : new Nullability(referenceCodec(type, component));
    }

    @SuppressWarnings("unchecked") // A component holds only values of its declared type.
    private BuiltinCodec<Object> referenceCodec(Resolved type, RecordComponent component) {
        Codec<?> known = BASIC_CODECS.getOrDefault(type.raw, seen.get(type));
        return (BuiltinCodec<Object>) (known != null ? known : newCodec(type, component));
    }

    private BuiltinCodec<?> newCodec(Resolved type, RecordComponent component) {
        Class<?> raw = type.raw;
        List<Resolved> arguments = type.arguments;
        if (type.nesting() > MAX_TYPE_NESTING) {
            throw unsupported(component, "types nested more than " + MAX_TYPE_NESTING + " deep");
        } else if (raw.isRecord()) {
            return recordCodec(type);
        } else if (raw.isEnum()) {
            return enumCodec(raw);
        } else if (raw.isArray()) {
            return CollectionCodec.ofArrays(raw.componentType(), codecOf(arguments.getFirst(), component));
        } else if (raw.isInterface() && raw.isSealed()) {
            return sealedCodec(type, component);
        } else if (raw == List.class && arguments.size() == 1) {
            return CollectionCodec.ofLists(codecOf(arguments.getFirst(), component));
        } else if (raw == Set.class && arguments.size() == 1) {
            return CollectionCodec.ofSets(codecOf(arguments.getFirst(), component));
        } else if (raw == Map.class && arguments.size() == 2) {
            return CollectionCodec.ofMaps(
                    codecOf(arguments.getFirst(), component), codecOf(arguments.getLast(), component));
        }
        throw unsupported(
                component, raw == Object.class ? component.getGenericType().getTypeName() : type.toString());
    }

    private BuiltinCodec<?> sealedCodec(Resolved type, RecordComponent component) {
        List<Class<?>> classes = Stream.of(type.raw.getPermittedSubclasses())
                .sorted(Comparator.comparing(Class::getName))
                .toList();
        Sealed codec = new Sealed(type, classes, new ArrayList<>());
        seen.put(type, codec);
        descriptions.add(
                type.raw.getName() + classes.stream().map(Class::getName).toList());
        for (Class<?> permitted : classes) {
            codec.codecs.add(referenceCodec(subtype(permitted, type), component));
        }
        return codec;
    }

    private BuiltinCodec<Object> enumCodec(Class<?> type) {
        List<Object> constants = List.of((Object[]) type.getEnumConstants());
        descriptions.add(type.getName()
                + constants.stream()
                        .map(constant -> ((Enum<?>) constant).name())
                        .toList());
        return Codecs.of(
                type.getName(),
                (out, value) -> Codecs.writeLength(((Enum<?>) value).ordinal(), out),
                in -> constants.get(Codecs.readLength(in, 0)));
    }

    /** Returns a permitted class with the arguments that it passes on to its interface: {@code Some<Long>} for {@code Option<Long>}. */
    private static Resolved subtype(Class<?> permitted, Resolved sealed) {
        Map<Type, Resolved> variables = new HashMap<>();
        for (Type implemented : permitted.getGenericInterfaces()) {
            if (implemented instanceof ParameterizedType generic && generic.getRawType() == sealed.raw) {
                variables.putAll(bind(generic.getActualTypeArguments(), sealed.arguments));
            }
        }
        return new Resolved(permitted, resolveAll(permitted.getTypeParameters(), variables));
    }

    private static Map<Type, Resolved> bind(Type[] variables, List<Resolved> arguments) {
        Map<Type, Resolved> bound = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            bound.put(variables[i], arguments.get(i));
        }
        return bound;
    }

    /** A variable that nothing binds becomes {@code Object}, which has no codec. */
    private static Resolved resolve(Type type, Map<Type, Resolved> variables) {
        return switch (type) {
            case Class<?> plain -> Resolved.of(plain);
            case WildcardType wildcard -> resolve(wildcard.getUpperBounds()[0], variables);
            case ParameterizedType generic ->
                new Resolved((Class<?>) generic.getRawType(), resolveAll(generic.getActualTypeArguments(), variables));
            case GenericArrayType array -> {
                Resolved element = resolve(array.getGenericComponentType(), variables);
                yield new Resolved(element.raw.arrayType(), List.of(element));
            }
            default -> variables.getOrDefault(type, Resolved.of(Object.class));
        };
    }

    private static List<Resolved> resolveAll(Type[] types, Map<Type, Resolved> variables) {
        return Stream.of(types).map(type -> resolve(type, variables)).toList();
    }

    private static IllegalArgumentException unsupported(RecordComponent component, String held) {
        return new IllegalArgumentException(
                "the record " + component.getDeclaringRecord().getName()
                        + " cannot be sent: its component " + component.getName() + " holds " + held
                        + ". Use primitives, strings, enums, such records, sealed interfaces of those, and arrays, Lists, Sets and"
                        + " Maps of these, or implement Codec");
    }
}
