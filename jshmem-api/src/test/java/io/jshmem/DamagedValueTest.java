package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Randomly damaged encodings give a value or the codec's own error, on the library's stream and on any other. */
class DamagedValueTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 2000);
    private static final long SEED = Long.getLong("fuzz.seed", 1);

    /** The longest length, one that would fill a small heap, one that never ends, and the least number. */
    private static final List<byte[]> PIECES = List.of(
            new byte[] {-1, -1, -1, -1, 7},
            new byte[] {-1, -1, -1, 127},
            new byte[] {-1, -1, -1, -1, -1, -1, -1, -1},
            new byte[] {-128, 0, 0, 0, 0, 0, 0, 0});

    private record Scalars(boolean z, byte b, char c, short s, int i, long l, float f, double d, Long boxed) {}

    private record Pair<A, B>(A first, B second) {}

    sealed interface Node {
        enum Leaf implements Node {
            ONE,
            TWO
        }

        record Empty() implements Node {}

        record Link(Optional<Node> next) implements Node {}

        record Group(Set<Node> members) implements Node {
            public Group {
                members = members == null ? null : Collections.unmodifiableSet(members);
            }
        }

        record Table(Map<Node, List<Node>> rows) implements Node {}
    }

    private record Sample<T>(CodecMarshal<T> marshal, T value) {
        Sample(Codec<T> codec, T value) {
            this(new CodecMarshal<>(codec), value);
        }

        static <T> Sample<T> of(Class<T> type, Object value) {
            return new Sample<>(Codec.ofRecord(type), type.cast(value));
        }

        /** Tells whether the bytes are refused. */
        boolean decodeDamaged(Random random) {
            byte[] bytes = damage(marshal.encode(value), random);
            try {
                marshal.codec().read(new DataInputStream(new ByteArrayInputStream(bytes)));
            } catch (IOException | RuntimeException refusal) {
                checkOwn(refusal);
            }
            T decoded;
            try {
                decoded = marshal.decode(bytes, 0, bytes.length);
            } catch (IllegalArgumentException refusal) {
                // A marshal wraps whatever its codec throws, so only the cause tells a refusal from a crash.
                checkOwn(refusal.getCause());
                return true;
            }
            byte[] again = marshal.encode(decoded);
            assertThat(marshal.encode(marshal.decode(again, 0, again.length))).isEqualTo(again);
            return false;
        }
    }

    private static List<Sample<?>> samples() {
        Map<String, Long> caseless = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        caseless.putAll(Map.of("a", 1L, "B", 2L));
        Node link = new Node.Link(Optional.of(new Node.Group(Set.of(new Node.Empty()))));
        ZonedDateTime zoned = Instant.ofEpochSecond(1_700_000_000, 5).atZone(ZoneId.of("Europe/Berlin"));
        List<Sample<?>> samples = new ArrayList<>(List.of(
                new Sample<>(Codec.LONG, 1L),
                new Sample<>(Codec.INT, 1),
                new Sample<>(Codec.DOUBLE, 1.5),
                new Sample<>(Codec.listOf(Codec.STRING), List.of("", "text", "\u03c0")),
                new Sample<>(Codec.BOOLEAN_ARRAY, new boolean[3]),
                new Sample<>(Codec.BYTE_ARRAY, new byte[3]),
                new Sample<>(Codec.CHAR_ARRAY, new char[3]),
                new Sample<>(Codec.SHORT_ARRAY, new short[3]),
                new Sample<>(Codec.INT_ARRAY, new int[3]),
                new Sample<>(Codec.LONG_ARRAY, new long[3]),
                new Sample<>(Codec.FLOAT_ARRAY, new float[3]),
                new Sample<>(Codec.DOUBLE_ARRAY, new double[3]),
                new Sample<>(Codec.mapOf(Codec.STRING, Codec.LONG), caseless),
                new Sample<>(Codec.mapOf(Codec.INT, Codec.named("ticks", Codec.LONG)), Map.of(1, 2L)),
                new Sample<>(
                        Codec.using(Long.class, Codec.named("ticks", Codec.LONG))
                                .ofRecord(new TypeToken<Pair<Set<BigDecimal>, Long>>() {}),
                        new Pair<>(new TreeSet<>(Set.of(BigDecimal.ONE, BigDecimal.TEN)), 7L)),
                Sample.of(Node.class, link),
                Sample.of(Node.class, new Node.Table(Map.of(link, Arrays.asList(Node.Leaf.TWO, null, link)))),
                Sample.of(ZoneId.class, ZoneId.ofOffset("UTC", ZoneOffset.ofHoursMinutes(5, 30)))));
        Stream.of(
                        new Scalars(true, (byte) 1, 'c', (short) 2, 3, 4, 5, 6, 7L),
                        new String[][] {{"a", null}, null},
                        zoned,
                        zoned.toInstant(),
                        zoned.toLocalDate(),
                        zoned.toLocalTime(),
                        zoned.toLocalDateTime(),
                        zoned.toOffsetDateTime(),
                        zoned.toOffsetDateTime().toOffsetTime(),
                        zoned.getOffset(),
                        Year.from(zoned),
                        YearMonth.from(zoned),
                        MonthDay.from(zoned),
                        DayOfWeek.from(zoned),
                        Duration.ofSeconds(Long.MAX_VALUE, 1),
                        Period.of(1, 2, 3),
                        BigInteger.TEN.pow(30),
                        new BigDecimal("-1.25"),
                        new UUID(1, 2),
                        OptionalInt.of(1),
                        OptionalLong.of(1),
                        OptionalDouble.of(1))
                .forEach(value -> samples.add(Sample.of(value.getClass(), value)));
        return samples;
    }

    @Test
    void aCodecGivesOnlyItsOwnErrors() {
        List<Sample<?>> samples = samples();
        Random random = new Random(SEED);
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Sample<?> sample = samples.get(round % samples.size());
            long startNs = System.nanoTime();
            try {
                refused += sample.decodeDamaged(random) ? 1 : 0;
                assertThat(System.nanoTime() - startNs).isLessThan(10_000_000_000L);
            } catch (RuntimeException | Error crash) {
                throw new AssertionError("round " + round + ": " + sample.marshal.format(), crash);
            }
        }
        assertThat(refused).isBetween(ROUNDS / 2, ROUNDS - 1);
    }

    @Test
    void anOrderThatDoesNotSuitTheKeysIsRefused() {
        CodecMarshal<Set<Long>> sets = new CodecMarshal<>(Codec.ofRecord(new TypeToken<>() {}));
        CodecMarshal<Map<BigDecimal, Long>> maps = new CodecMarshal<>(Codec.ofRecord(new TypeToken<>() {}));
        Map.of(sets, sets.encode(Set.of(1L)), maps, maps.encode(Collections.singletonMap(null, 1L)))
                .forEach((marshal, bytes) -> {
                    for (bytes[0] = 1; bytes[0] < 4; bytes[0]++) {
                        assertThatIllegalArgumentException()
                                .isThrownBy(() -> marshal.decode(bytes, 0, bytes.length))
                                .withMessageContaining("order is for keys of the type");
                    }
                });
    }

    private static void checkOwn(Throwable refusal) {
        boolean own = refusal instanceof IOException
                || (refusal instanceof IllegalArgumentException
                        && refusal.getStackTrace()[0].getClassName().startsWith("io.jshmem."));
        if (!own) {
            throw new AssertionError("not the codec's own error", refusal);
        }
    }

    private static byte[] damage(byte[] clean, Random random) {
        byte[] bytes = clean;
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int from = random.nextInt(bytes.length + 1);
            int to = Math.min(bytes.length, from + random.nextInt(8));
            byte[] piece = PIECES.get(random.nextInt(PIECES.size()));
            bytes = switch (random.nextInt(8)) {
                case 0 -> splice(bytes, from, to, piece, 0);
                case 1 -> splice(bytes, from, from, piece, 1);
                case 2 -> splice(bytes, from, from + piece.length, piece, 1);
                // A repeated stretch can nest records beyond their limit.
                case 3 -> splice(bytes, from, from, Arrays.copyOfRange(bytes, from, to), 1 << random.nextInt(12));
                case 4 -> splice(bytes, from, from + 1, new byte[] {(byte) random.nextInt()}, 1);
                default -> splice(bytes, from, from + 1, new byte[] {(byte) random.nextInt(5)}, 1);
            };
        }
        return bytes;
    }

    private static byte[] splice(byte[] bytes, int from, int to, byte[] piece, int copies) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, from);
        Collections.nCopies(copies, piece).forEach(out::writeBytes);
        out.writeBytes(Arrays.copyOfRange(bytes, Math.min(to, bytes.length), bytes.length));
        return out.toByteArray();
    }
}
