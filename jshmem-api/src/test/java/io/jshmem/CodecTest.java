package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Every value comes back as it was, and no bytes do worse than throw. */
@SuppressWarnings("ArrayRecordComponent") // Programs have such records.
class CodecTest {
    private enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "a constant with a body";
            }
        }
    }

    private record Scalars(boolean z, byte b, char c, short s, int i, long l, float f, double d, Integer boxed) {}

    private record Arrayed(boolean[] z, byte[] b, char[] c, short[] s, int[] i, long[] l, float[] f, double[][] d) {}

    private record Tree(
            String name,
            Colour colour,
            Scalars scalars,
            Arrayed arrays,
            List<? extends Tree> children,
            Map<String, List<Long>> index,
            Set<Colour> colours,
            String[] words) {}

    private record Empty() {}

    private record Dated(int id, List<Thread> threads) {}

    private record Generic<T>(T value) {}

    private record Pair<A, B>(A first, B second) {}

    private sealed interface Shape<T> {
        record Dot<T>(T at) implements Shape<T> {}

        record Group<T>(List<Shape<T>> members) implements Shape<T> {}

        enum Special implements Shape<Long> {
            NOTHING
        }
    }

    private record Drawing(Pair<String, long[]> title, Shape<Long> shape, Generic<String>[] notes) {}

    private record Endless<T>(Endless<List<T>> next) {}

    private record Login(String token) {
        @Override
        @SuppressWarnings("UnusedMethod") // A codec that called it would send the stars.
        public String token() {
            return "***";
        }
    }

    private record Doubled(int value) {
        Doubled {
            value *= 2;
        }
    }

    private record Defended(List<int[]> rows, Set<String> names, Map<String, int[]> columns) {
        Defended {
            rows = rows.stream().map(int[]::clone).toList();
            names = Set.copyOf(names);
            columns = Map.of("a", columns.get("a").clone());
        }
    }

    private record Index(Map<String, Integer> byName, Set<String> names) {}

    private record Chain(List<Chain> next) {}

    /** Its values take no bytes. */
    private static final class Units implements Codec<String> {
        @Override
        public void write(String value, DataOutput out) {}

        @Override
        public String read(DataInput in) {
            return "";
        }
    }

    private record Positive(int value) {
        Positive {
            if (value < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    static <T> T copy(T value, Codec<T> codec) {
        CodecMarshal<T> marshal = new CodecMarshal<>(codec);
        byte[] bytes = marshal.encode(value);
        return marshal.decode(bytes, 0, bytes.length);
    }

    private static String text(Random random) {
        char[] chars = new char[random.nextInt(random.nextBoolean() ? 4 : 300)];
        int bound = random.nextBoolean() ? 256 : 65_536;
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) random.nextInt(bound);
        }
        return new String(chars);
    }

    private static Tree tree(Random random, int depth) {
        int length = random.nextInt(20) == 0 ? 9000 : random.nextInt(3);
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        Map<String, List<Long>> index = new HashMap<>();
        index.put(text(random), Arrays.asList(random.nextLong(), null));
        index.put(null, null);
        return new Tree(
                random.nextInt(5) == 0 ? null : text(random),
                Colour.values()[random.nextInt(2)],
                new Scalars(
                        random.nextBoolean(),
                        (byte) random.nextInt(),
                        (char) random.nextInt(),
                        (short) random.nextInt(),
                        random.nextInt(),
                        random.nextLong(),
                        random.nextFloat(),
                        random.nextGaussian(),
                        random.nextBoolean() ? null : 7),
                new Arrayed(
                        new boolean[] {true, random.nextBoolean()},
                        bytes,
                        text(random).toCharArray(),
                        new short[] {(short) random.nextInt()},
                        random.ints(length).toArray(),
                        random.longs(length).toArray(),
                        new float[] {random.nextFloat(), -0f},
                        new double[][] {random.doubles(length).toArray(), null}),
                Stream.generate(() -> tree(random, depth - 1))
                        .limit(depth == 0 ? 0 : random.nextInt(3))
                        .toList(),
                index,
                Set.of(Colour.GREEN),
                new String[] {text(random), null});
    }

    @Property(seed = "1", tries = 30)
    void aRecordComesBackAsItWas(@ForAll long seed) {
        Tree tree = tree(new Random(seed), 2);
        assertThat(copy(tree, Codec.ofRecord(Tree.class)))
                .usingRecursiveComparison()
                .isEqualTo(tree);
    }

    @Property(seed = "2", tries = 200)
    void stringsListsAndMapsComeBackInOrder(@ForAll long seed, @ForAll Map<Integer, List<Double>> map) {
        String text = text(new Random(seed));
        assertThat(copy(text, Codec.STRING)).isEqualTo(text);
        assertThat(copy(map, Codec.mapOf(Codec.INT, Codec.listOf(Codec.DOUBLE))))
                .containsExactlyEntriesOf(map);
    }

    @Property(seed = "3", tries = 30)
    void bytesThatEndEarlyAreRefusedByName(@ForAll long seed) {
        Random random = new Random(seed);
        CodecMarshal<Tree> marshal = new CodecMarshal<>(Codec.ofRecord(Tree.class));
        byte[] bytes = marshal.encode(tree(random, 0));
        int cut = random.nextInt(bytes.length);
        assertThatThrownBy(() -> marshal.decode(bytes, 0, cut))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith(cut + " bytes do not decode as " + Tree.class.getName());
    }

    @Test
    void aLengthThatTheBytesCannotHoldAllocatesNothing() {
        byte[] huge = {-1, -1, -1, -1, 7};
        assertThatThrownBy(() -> new CodecMarshal<>(Codec.LONG_ARRAY).decode(huge, 0, huge.length))
                .hasMessageContainingAll("long[]", "2147483647");
    }

    @Test
    void everyBitOfANumberIsKept() {
        long payload = 0x7FF8_0000_0000_0123L;
        assertThat(Double.doubleToRawLongBits(copy(Double.longBitsToDouble(payload), Codec.DOUBLE)))
                .isEqualTo(payload);
        assertThat(copy(Long.MIN_VALUE, Codec.LONG)).isEqualTo(Long.MIN_VALUE);
        assertThat(copy(List.of(new Empty(), new Empty()), Codec.listOf(Codec.ofRecord(Empty.class))))
                .hasSize(2);
    }

    @Test
    void aCodecWorksOnAnyStream() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Codec.INT_ARRAY.write(new int[] {1, -2}, new DataOutputStream(bytes));
        assertThat(Codec.INT_ARRAY.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()))))
                .containsExactly(1, -2);
    }

    @Test
    void aRecordThatCannotBeSentIsRefusedWithItsComponent() {
        assertThatThrownBy(() -> Codec.ofRecord(Dated.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("Dated", "threads", "java.lang.Thread");
        assertThatThrownBy(() -> Codec.ofRecord(Generic.class)).hasMessageContainingAll("Generic", "value holds T");
    }

    @Test
    void whatAConstructorThrowsIsNamed() {
        assertThat(copy(new Positive(1), Codec.ofRecord(Positive.class)).value())
                .isOne();
        byte[] bytes = new CodecMarshal<>(Codec.INT).encode(-1);
        assertThatThrownBy(() -> new CodecMarshal<>(Codec.ofRecord(Positive.class)).decode(bytes, 0, bytes.length))
                .hasMessageContainingAll("Positive", "negative");
    }

    @Test
    void aValueThatHoldsItselfIsRefused() {
        List<Tree> children = new ArrayList<>();
        children.add(new Tree("loop", null, null, null, children, null, null, null));
        assertThatThrownBy(() -> copy(children.getFirst(), Codec.ofRecord(Tree.class)))
                .hasMessageContaining("holds itself");
    }

    @Test
    void aDamagedLengthOnAnyStreamTakesNoMemory() {
        byte[] huge = {-1, -1, -1, -1, 7};
        for (Codec<?> codec : List.of(Codec.listOf(Codec.ofRecord(Empty.class)), Codec.listOf(new Units()))) {
            assertThatThrownBy(() -> codec.read(new DataInputStream(new ByteArrayInputStream(huge))))
                    .isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> new CodecMarshal<>(codec).decode(huge, 0, huge.length))
                    .isInstanceOf(IllegalArgumentException.class);
        }
        assertThatThrownBy(() -> Codec.LONG_ARRAY.read(new DataInputStream(new ByteArrayInputStream(huge))))
                .isInstanceOf(EOFException.class);
    }

    @Test
    void aLongArrayComesWholeFromAnyStream() throws IOException {
        long[] values = new Random(1).longs(100_000).toArray();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Codec.LONG_ARRAY.write(values, new DataOutputStream(bytes));

        assertThat(Codec.LONG_ARRAY.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()))))
                .isEqualTo(values);
    }

    @Test
    @SuppressWarnings("unchecked") // Java has no other way to make an array of a generic type.
    void genericAndSealedTypesTravel() {
        Drawing drawing = new Drawing(
                new Pair<>("plan", new long[] {3}),
                new Shape.Group<>(List.of(new Shape.Dot<>(7L), Shape.Special.NOTHING)),
                (Generic<String>[]) new Generic<?>[] {new Generic<>("note")});

        assertThat(copy(drawing, Codec.ofRecord(Drawing.class)))
                .usingRecursiveComparison()
                .isEqualTo(drawing);
        assertThatThrownBy(() -> Codec.ofRecord(Endless.class))
                .hasMessageContaining("more than 100 nested type arguments");
    }

    @Test
    void aRecordArrivesEqualOrIsRefused() {
        Defended defended = new Defended(List.of(new int[] {1}), Set.of("x", "y"), Map.of("a", new int[] {2}));

        assertThat(copy(new Login("secret"), Codec.ofRecord(Login.class))).isEqualTo(new Login("secret"));
        assertThat(copy(defended, Codec.ofRecord(Defended.class)))
                .usingRecursiveComparison()
                .isEqualTo(defended);
        assertThatThrownBy(() -> copy(new Doubled(1), Codec.ofRecord(Doubled.class)))
                .hasMessageContaining("changes the component value");
    }

    @Test
    void aCollectionThatWouldFindOtherKeysIsRefused() {
        Codec<Index> codec = Codec.ofRecord(Index.class);
        IdentityHashMap<String, Integer> byIdentity = new IdentityHashMap<>();
        byIdentity.put("a", 1);
        byIdentity.put(String.valueOf(new char[] {'a'}), 2);
        Set<String> backwards = new TreeSet<>(Set.of("a", "b")).descendingSet();

        assertThatThrownBy(() -> copy(new Index(new TreeMap<>(Comparator.comparing(String::length)), null), codec))
                .hasMessageContaining("LinkedHashMap");
        assertThatThrownBy(() -> copy(new Index(null, new TreeSet<>(Comparator.comparing(String::length))), codec))
                .hasMessageContaining("LinkedHashSet");
        assertThatThrownBy(() -> copy(new Index(byIdentity, null), codec)).hasMessageContaining("would be lost");
        assertThat(copy(new Index(null, backwards), codec).names()).containsExactly("b", "a");

        Index caseless = new Index(new TreeMap<>(String.CASE_INSENSITIVE_ORDER), null);
        caseless.byName().put("Alpha", 1);
        assertThat(copy(caseless, codec).byName().get("alpha")).isOne();
        assertThat(copy(new Index(Collections.unmodifiableMap(caseless.byName()), null), codec)
                        .byName()
                        .get("alpha"))
                .isOne();
    }

    @Test
    void recordsNestUpToTheLimit() {
        Chain deepest = Stream.iterate(new Chain(List.of()), next -> new Chain(List.of(next)))
                .skip(RecordCodec.MAX_DEPTH - 1)
                .findFirst()
                .orElseThrow();
        Chain copy = copy(deepest, Codec.ofRecord(Chain.class));

        assertThat(Stream.iterate(
                                copy,
                                link -> !link.next().isEmpty(),
                                link -> link.next().getFirst())
                        .count())
                .isEqualTo(RecordCodec.MAX_DEPTH - 1);
        assertThatThrownBy(() -> copy(new Chain(List.of(deepest)), Codec.ofRecord(Chain.class)))
                .hasMessageContaining("more than 1000 levels");
    }
}
