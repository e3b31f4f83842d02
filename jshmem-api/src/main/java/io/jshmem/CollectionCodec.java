package io.jshmem;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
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

    /** How a set or a map compares its keys. A byte says so before it, so that lookups in the copy give the same results. */
    private enum KeyOrder {
        EQUALS,
        IGNORING_CASE,
        // Only for BigDecimal, where 1.0 and 1.00 are one key in a sorted collection and two in any other.
        NATURAL,
        REVERSE;

        static final List<KeyOrder> ALL = List.of(values());

        static KeyOrder of(Set<?> keys) {
            Comparator<?> order = orderOf(keys);
            if (order == null) {
                return EQUALS;
            }
            if (order.equals(String.CASE_INSENSITIVE_ORDER)) {
                return IGNORING_CASE;
            }
            boolean natural = order.equals(Comparator.naturalOrder());
            if (!natural && !order.equals(Comparator.reverseOrder())) {
                throw new IllegalArgumentException(
                        "a sorted set or map cannot be sent, because it would arrive without its"
                                + " comparator; copy it into a LinkedHashSet or LinkedHashMap, or implement Codec");
            }
            boolean decimal = !keys.isEmpty() && keys.iterator().next() instanceof BigDecimal;
            return !decimal ? EQUALS : natural ? NATURAL : REVERSE;
        }

        /** Returns a decoded key, unless damaged bytes have paired it with an order that cannot compare it. */
        <K> K checked(K key) {
            Class<?> compared = this == IGNORING_CASE ? String.class : BigDecimal.class;
            if (this != EQUALS && !compared.isInstance(key)) {
                throw new IllegalArgumentException("a set's or map's order is for keys of the type "
                        + compared.getSimpleName() + ", but one is null or of another type");
            }
            return key;
        }

        /** Returns null for keys that are compared by {@code equals}. */
        @SuppressWarnings("unchecked") // The sender's keys had this order.
        <K> @Nullable Comparator<K> comparator() {
            return (Comparator<K>)
                    switch (this) {
                        case EQUALS -> null;
                        case IGNORING_CASE -> String.CASE_INSENSITIVE_ORDER;
                        case NATURAL -> Comparator.<BigDecimal>naturalOrder();
                        case REVERSE -> Comparator.<BigDecimal>reverseOrder();
                    };
        }
    }

    /** A set or a map, after its {@link KeyOrder}. It has a codec for each order. */
    private record Keyed<C>(Function<C, Set<?>> keys, List<BuiltinCodec<C>> byOrder) implements BuiltinCodec<C> {
        static <C> Keyed<C> of(Function<C, Set<?>> keys, Function<KeyOrder, BuiltinCodec<C>> codec) {
            return new Keyed<>(keys, KeyOrder.ALL.stream().map(codec).toList());
        }

        @Override
        public void write(C value, DataOutput out, int depth) throws IOException {
            int order = KeyOrder.ALL.indexOf(
                    KeyOrder.of(keys.apply(requireNonNull(value, () -> "null cannot be encoded as " + this))));
            Codecs.writeLength(order, out);
            byOrder.get(order).write(value, out, depth);
        }

        @Override
        public C read(DataInput in, int depth) throws IOException {
            return Codecs.readChoice(in, byOrder).read(in, depth);
        }

        @Override
        public String toString() {
            return byOrder.getFirst().toString();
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
        String name = "Set<" + elements + ">";
        return Keyed.<Set<E>>of(
                set -> set,
                order -> new CollectionCodec<Set<E>, E>(name, elements, set -> set, list -> {
                    Set<E> set = order == KeyOrder.EQUALS ? new LinkedHashSet<>() : new TreeSet<>(order.comparator());
                    list.forEach(key -> set.add(order.checked(key)));
                    checkDistinct(set.size(), list.size());
                    return set;
                }));
    }

    static <K, V> BuiltinCodec<Map<K, V>> ofMaps(BuiltinCodec<K> keys, BuiltinCodec<V> values) {
        String name = "Map<" + keys + ", " + values + ">";
        EntryCodec<K, V> entry = new EntryCodec<>(keys, values);
        return Keyed.<Map<K, V>>of(
                Map::keySet,
                order -> new CollectionCodec<Map<K, V>, Map.Entry<K, V>>(name, entry, Map::entrySet, entries -> {
                    Map<K, V> map =
                            order == KeyOrder.EQUALS ? new LinkedHashMap<>() : new TreeMap<>(order.comparator());
                    entries.forEach(sent -> map.put(order.checked(sent.getKey()), sent.getValue()));
                    checkDistinct(map.size(), entries.size());
                    return map;
                }));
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

    /**
     * Returns null if the keys are not sorted. An unmodifiable view of a sorted set is not a {@code SortedSet}, but its
     * spliterator has the comparator.
     */
    private static @Nullable Comparator<?> orderOf(Set<?> keys) {
        Comparator<?> order;
        if (keys instanceof SortedSet<?> sorted) {
            order = sorted.comparator();
        } else {
            Spliterator<?> elements = keys.spliterator();
            if (!elements.hasCharacteristics(Spliterator.SORTED)) {
                return null;
            }
            order = elements.getComparator();
        }
        return order != null ? order : Comparator.<String>naturalOrder();
    }

    private static void checkDistinct(int distinct, int sent) {
        if (distinct != sent) {
            throw new IllegalArgumentException("only " + distinct + " of a set's or map's " + sent
                    + " keys differ by equals, so the others would be lost; send a list");
        }
    }
}
