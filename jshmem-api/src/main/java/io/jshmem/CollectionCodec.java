package io.jshmem;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The codec of lists, sets, maps and arrays of objects: the number of elements, and then each of them. */
final class CollectionCodec<C, E> implements BuiltinCodec<C> {
    private record EntryCodec<K, V>(BuiltinCodec<K> keys, BuiltinCodec<V> values)
            implements BuiltinCodec<Map.Entry<K, V>> {
        @Override
        public void write(Map.Entry<K, V> entry, DataOutput out, int depth) throws IOException {
            keys.write(entry.getKey(), out, depth);
            values.write(entry.getValue(), out, depth);
        }

        @Override
        public Map.Entry<K, V> read(DataInput in, int depth) throws IOException {
            return new AbstractMap.SimpleImmutableEntry<>(keys.read(in, depth), values.read(in, depth));
        }
    }

    /**
     * A set or a map, after a byte that says how it compares keys, so that lookups in the copy give the same results.
     */
    private record Keyed<C>(BuiltinCodec<C> byEquals, BuiltinCodec<C> ignoringCase) implements BuiltinCodec<C> {
        @Override
        public void write(C value, DataOutput out, int depth) throws IOException {
            Comparator<?> order = orderOf(value instanceof Map<?, ?> map ? map.keySet() : value);
            boolean ignoresCase = String.CASE_INSENSITIVE_ORDER.equals(order);
            if (order != null
                    && !ignoresCase
                    && !order.equals(Comparator.naturalOrder())
                    && !order.equals(Comparator.reverseOrder())) {
                throw new IllegalArgumentException(
                        "a sorted set or map cannot be sent, because it would arrive without its"
                                + " comparator; copy it into a LinkedHashSet or LinkedHashMap, or implement Codec");
            }
            out.writeBoolean(ignoresCase);
            byEquals.write(value, out, depth);
        }

        @Override
        public C read(DataInput in, int depth) throws IOException {
            return (in.readBoolean() ? ignoringCase : byEquals).read(in, depth);
        }

        @Override
        public String toString() {
            return byEquals.toString();
        }
    }

    private final String name;
    private final BuiltinCodec<E> elements;
    private final Function<C, Collection<E>> toElements;
    private final Function<List<E>, C> fromElements;

    private CollectionCodec(
            String name,
            BuiltinCodec<E> elements,
            Function<C, Collection<E>> toElements,
            Function<List<E>, C> fromElements) {
        this.name = name;
        this.elements = elements;
        this.toElements = toElements;
        this.fromElements = fromElements;
    }

    static <E> BuiltinCodec<List<E>> ofLists(BuiltinCodec<E> elements) {
        return new CollectionCodec<>("List<" + elements + ">", elements, list -> list, list -> list);
    }

    static <E> BuiltinCodec<Set<E>> ofSets(BuiltinCodec<E> elements) {
        Function<Supplier<Set<E>>, BuiltinCodec<Set<E>>> codec =
                empty -> new CollectionCodec<>("Set<" + elements + ">", elements, set -> set, list -> {
                    Set<E> set = empty.get();
                    set.addAll(list);
                    checkDistinct(set.size(), list.size());
                    return set;
                });
        return new Keyed<>(codec.apply(LinkedHashSet::new), codec.apply(() -> new TreeSet<>(ignoringCase())));
    }

    static <K, V> BuiltinCodec<Map<K, V>> ofMaps(BuiltinCodec<K> keys, BuiltinCodec<V> values) {
        Function<Supplier<Map<K, V>>, BuiltinCodec<Map<K, V>>> codec = empty -> new CollectionCodec<>(
                "Map<" + keys + ", " + values + ">", new EntryCodec<>(keys, values), Map::entrySet, entries -> {
                    Map<K, V> map = empty.get();
                    entries.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
                    checkDistinct(map.size(), entries.size());
                    return map;
                });
        return new Keyed<>(codec.apply(LinkedHashMap::new), codec.apply(() -> new TreeMap<>(ignoringCase())));
    }

    static BuiltinCodec<Object[]> ofArrays(Class<?> element, BuiltinCodec<Object> elements) {
        return new CollectionCodec<>(
                elements + "[]",
                elements,
                Arrays::asList,
                list -> list.toArray((Object[]) Array.newInstance(element, list.size())));
    }

    @Override
    public void write(C value, DataOutput out, int depth) throws IOException {
        Collection<E> collection = toElements.apply(requireNonNull(value, () -> "null cannot be encoded as " + name));
        Codecs.writeLength(collection.size(), out);
        for (E element : collection) {
            elements.write(element, out, depth);
        }
    }

    /** The list grows as elements are read, so that a corrupt length cannot exhaust the heap. */
    @Override
    public C read(DataInput in, int depth) throws IOException {
        List<E> list = new ArrayList<>();
        for (int left = Codecs.readLength(in, 1); left > 0; left--) {
            list.add(elements.read(in, depth));
        }
        return fromElements.apply(list);
    }

    @Override
    public String toString() {
        return name;
    }

    @SuppressWarnings("unchecked") // Only a collection of strings can have had this order.
    private static <K> Comparator<K> ignoringCase() {
        return (Comparator<K>) String.CASE_INSENSITIVE_ORDER;
    }

    /** An unmodifiable view of a sorted set is not a {@code SortedSet}, but its spliterator has the comparator. */
    private static @Nullable Comparator<?> orderOf(@Nullable Object keys) {
        if (keys instanceof SortedSet<?> sorted) {
            return sorted.comparator();
        }
        Spliterator<?> elements = keys instanceof Set<?> set ? set.spliterator() : Spliterators.emptySpliterator();
        return elements.hasCharacteristics(Spliterator.SORTED) ? elements.getComparator() : null;
    }

    private static void checkDistinct(int distinct, int sent) {
        if (distinct != sent) {
            throw new IllegalArgumentException("only " + distinct + " of a set's or map's " + sent
                    + " keys differ by equals, so the others would be lost; send a list");
        }
    }
}
