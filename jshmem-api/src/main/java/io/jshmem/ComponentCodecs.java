package io.jshmem;

import static java.util.Objects.requireNonNull;

import io.jshmem.spi.RecordShape;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the codec of one type from the declared types of its components. */
final class ComponentCodecs {
    /** A generic record can refer to ever larger types of itself, so the recursion needs a limit. */
    private static final int MAX_TYPE_SIZE = 100;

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

    /** Where a type is declared, for error messages. */
    private record Declaration(String subject, Type type) {
        static Declaration of(RecordComponent component) {
            return new Declaration(
                    "the record " + component.getDeclaringRecord().getName() + " cannot be sent: its component "
                            + component.getName(),
                    component.getGenericType());
        }
    }

    /** The outermost codec, whose name describes all the types within it. */
    private record Described(BuiltinCodec<Object> codec, String format) implements BuiltinCodec<Object> {
        @Override
        public void write(Object value, DataOutput out, int depth) throws IOException {
            codec.write(requireNonNull(value, () -> "null cannot be encoded as " + codec), out, depth);
        }

        @Override
        public Object read(DataInput in, int depth) throws IOException {
            return codec.read(in, depth);
        }

        @Override
        public String toString() {
            return format;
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
            return codec + "?";
        }
    }

    /** A sealed interface: the index of the value's class among those permitted, and then the value. */
    private record Sealed(ResolvedType type, List<Class<?>> classes, List<BuiltinCodec<Object>> codecs)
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
            return Codecs.readChoice(in, codecs).read(in, depth);
        }

        @Override
        public String toString() {
            return type.toString();
        }
    }

    private final Map<Class<?>, Codec<?>> given;
    private final Map<ResolvedType, BuiltinCodec<?>> seen = new HashMap<>();

    /** A description of each record, enum, sealed interface and given codec encountered. Together they are the format. */
    private final Set<String> descriptions = new LinkedHashSet<>();

    ComponentCodecs(Map<Class<?>, Codec<?>> given) {
        this.given = given;
    }

    Codec<?> derive(Type declared) {
        ResolvedType type = ResolvedType.of(declared).boxed();
        BuiltinCodec<Object> codec =
                referenceCodec(type, new Declaration(declared.getTypeName() + " cannot be sent: it", declared));
        List<String> format = new ArrayList<>(descriptions);
        // The first description names the type, but not its arguments.
        if (format.isEmpty() || !type.arguments().isEmpty()) {
            format.addFirst(codec.toString());
        }
        return new Described(codec, String.join(" with ", format));
    }

    private BuiltinCodec<Object> codecOf(ResolvedType type, Declaration where) {
        BuiltinCodec<Object> codec = referenceCodec(type.boxed(), where);
        return type.raw().isPrimitive() ? codec : new Nullability(codec);
    }

    @SuppressWarnings("unchecked") // A component holds only values of its declared type.
    private BuiltinCodec<Object> referenceCodec(ResolvedType type, Declaration where) {
        Codec<?> own = given.get(type.raw());
        Codec<?> known = own != null ? givenCodec(type, own) : BASIC_CODECS.getOrDefault(type.raw(), seen.get(type));
        return (BuiltinCodec<Object>) (known != null ? known : newCodec(type, where));
    }

    private BuiltinCodec<?> givenCodec(ResolvedType type, Codec<?> own) {
        BuiltinCodec<?> codec = Codecs.asBuiltin(own);
        descriptions.add(type.raw().getTypeName() + " as (" + codec + ")");
        return codec;
    }

    private BuiltinCodec<?> newCodec(ResolvedType type, Declaration where) {
        Class<?> raw = type.raw();
        List<ResolvedType> arguments = type.arguments();
        if (type.size() > MAX_TYPE_SIZE) {
            throw unsupported(where, "a type with more than " + MAX_TYPE_SIZE + " nested type arguments");
        } else if (raw.isRecord()) {
            return recordCodec(type);
        } else if (raw.isEnum()) {
            return enumCodec(raw);
        } else if (raw.isArray()) {
            return CollectionCodec.ofArrays(raw.componentType(), codecOf(arguments.getFirst(), where));
        } else if (raw.isInterface() && raw.isSealed()) {
            return sealedCodec(type, where);
        } else if (raw == Optional.class && arguments.size() == 1) {
            return new OptionalCodec<>(referenceCodec(arguments.getFirst(), where));
        } else if (raw == List.class && arguments.size() == 1) {
            return CollectionCodec.ofLists(codecOf(arguments.getFirst(), where));
        } else if (raw == Set.class && arguments.size() == 1) {
            return CollectionCodec.ofSets(codecOf(arguments.getFirst(), where));
        } else if (raw == Map.class && arguments.size() == 2) {
            return CollectionCodec.ofMaps(codecOf(arguments.getFirst(), where), codecOf(arguments.getLast(), where));
        }
        BuiltinCodec<?> value = ValueCodecs.find(raw);
        if (value == null) {
            throw unsupported(where, raw == Object.class ? where.type.getTypeName() : type.toString());
        }
        return value;
    }

    private RecordCodec<?> recordCodec(ResolvedType type) {
        RecordShape shape = new RecordShape(type.raw());
        RecordCodec<?> codec = new RecordCodec<>(type.raw(), shape, type.toString());
        seen.put(type, codec);
        descriptions.add(shape.toString());
        for (RecordComponent component : shape.components()) {
            codec.addComponent(codecOf(type.member(component.getGenericType()), Declaration.of(component)));
        }
        return codec;
    }

    private BuiltinCodec<?> sealedCodec(ResolvedType type, Declaration where) {
        List<Class<?>> classes = Stream.of(type.raw().getPermittedSubclasses())
                .sorted(Comparator.comparing(Class::getName))
                .toList();
        Sealed codec = new Sealed(type, classes, new ArrayList<>());
        seen.put(type, codec);
        descriptions.add(
                type.raw().getName() + classes.stream().map(Class::getName).toList());
        for (Class<?> permitted : classes) {
            codec.codecs.add(referenceCodec(type.subtype(permitted), where));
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
                in -> Codecs.readChoice(in, constants));
    }

    private static IllegalArgumentException unsupported(Declaration where, String held) {
        return new IllegalArgumentException(where.subject + " holds " + held
                + ". Use a type that Codec.ofRecord lists, give a class its own codec with Codec.using, or give type"
                + " arguments with a TypeToken");
    }
}
