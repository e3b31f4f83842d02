package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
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

    private record Positive(int value) {
        Positive {
            if (value < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    private static <T> T copy(T value, Codec<T> codec) {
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
    void damagedBytesDecodeOrAreRefusedByName(@ForAll long seed) {
        Random random = new Random(seed);
        CodecMarshal<Tree> marshal = new CodecMarshal<>(Codec.ofRecord(Tree.class));
        byte[] bytes = marshal.encode(tree(random, 0));
        int cut = random.nextInt(bytes.length);
        assertThatThrownBy(() -> marshal.decode(bytes, 0, cut))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith(cut + " bytes do not decode as " + Tree.class.getName());
        for (int i = 0; i < 50; i++) {
            byte[] damaged = bytes.clone();
            int at = random.nextInt(bytes.length);
            Arrays.fill(damaged, at, Math.min(bytes.length, at + 4), (byte) random.nextInt());
            try {
                assertThat(marshal.decode(damaged, 0, damaged.length)).isNotNull();
            } catch (IllegalArgumentException refused) {
                assertThat(refused).hasMessageContaining("do not decode as");
            }
        }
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
}
