package io.jshmem;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Map;

/**
 * A program's codecs for single classes, from which it derives the codecs of the records that hold them. A registry is
 * immutable, and starts with {@link Codec#using}.
 *
 * <pre>{@code
 * Codec<Page> pages = Codec.using(URI.class, new UriCodec()).ofRecord(Page.class);
 * }</pre>
 */
public final class CodecRegistry {
    static final CodecRegistry EMPTY = new CodecRegistry(Map.of());

    /** The codecs that need nothing from a program, by their class or by the class of their token. */
    private static final ClassValue<Codec<?>> DERIVED = new ClassValue<>() {
        @Override
        protected Codec<?> computeValue(Class<?> key) {
            return EMPTY.derive(key);
        }
    };

    private final Map<Class<?>, Codec<?>> codecs;

    private CodecRegistry(Map<Class<?>, Codec<?>> codecs) {
        this.codecs = codecs;
    }

    /**
     * Returns a registry that also has this codec. It encodes every value that is declared with exactly this class, at
     * any depth, in place of the library's own encoding. It never gets a null. A primitive and its wrapper count as one
     * class.
     *
     * @throws IllegalArgumentException if this registry has a codec for the class
     */
    public <T> CodecRegistry using(Class<T> type, Codec<T> codec) {
        Map<Class<?>, Codec<?>> more = new HashMap<>(codecs);
        if (more.put(ResolvedType.of(type).boxed().raw(), requireNonNull(codec)) != null) {
            throw new IllegalArgumentException(type.getTypeName() + " has a codec already; give each class only one");
        }
        return new CodecRegistry(Map.copyOf(more));
    }

    /** As {@link Codec#ofRecord(Class)}, with this registry's codecs. Each call derives a new codec, so keep it. */
    public <R> Codec<R> ofRecord(Class<R> type) {
        return lookUp(type);
    }

    /** As {@link Codec#ofRecord(TypeToken)}, with this registry's codecs. Each call derives a new codec, so keep it. */
    public <R> Codec<R> ofRecord(TypeToken<R> type) {
        return lookUp(type.getClass());
    }

    @SuppressWarnings("unchecked") // Each caller passes the class or the token of R.
    private <R> Codec<R> lookUp(Class<?> key) {
        return (Codec<R>) (codecs.isEmpty() ? DERIVED.get(key) : derive(key));
    }

    private Codec<?> derive(Class<?> key) {
        return new ComponentCodecs(codecs).derive(TypeToken.class.isAssignableFrom(key) ? typeOf(key) : key);
    }

    private static Type typeOf(Class<?> token) {
        if (token.getGenericSuperclass() instanceof ParameterizedType generic
                && generic.getRawType() == TypeToken.class) {
            return generic.getActualTypeArguments()[0];
        }
        throw new IllegalArgumentException(token.getName()
                + " does not give TypeToken a type argument; write new TypeToken<Pair<String, Long>>() {}");
    }
}
