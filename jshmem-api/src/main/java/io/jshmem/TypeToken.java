package io.jshmem;

/**
 * Names a type with its type arguments, which a class literal cannot do. Create an anonymous subclass:
 *
 * <pre>{@code
 * Codec<Pair<String, Long>> pairs = Codec.ofRecord(new TypeToken<Pair<String, Long>>() {});
 * }</pre>
 *
 * @param <T> the type, which must not mention a type variable
 */
public abstract class TypeToken<T> {
    /** Creates the token of the type that the subclass gives for {@code T}. */
    protected TypeToken() {}
}
