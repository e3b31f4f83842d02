package io.jshmem;

import static io.jshmem.CodecTest.copy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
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
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The JDK's values, sealed interfaces, generic records and a program's own classes, in records and on their own. */
class ComponentTypesTest {
    private record Times(
            Instant instant,
            Duration duration,
            Period period,
            LocalDate date,
            LocalTime time,
            LocalDateTime local,
            OffsetTime offsetTime,
            OffsetDateTime fixed,
            ZonedDateTime zoned,
            Year year,
            YearMonth yearMonth,
            MonthDay monthDay,
            ZoneOffset offset,
            ZoneId zone,
            DayOfWeek weekday,
            Month month) {}

    private record Numbers(
            BigInteger integer,
            BigDecimal decimal,
            UUID id,
            OptionalInt anInt,
            OptionalLong aLong,
            OptionalDouble aDouble,
            Optional<Optional<String>> nested) {}

    private record Pair<A, B>(A first, B second) {}

    private sealed interface Tree<T> {
        enum Stump implements Tree<Numbers> {
            DRY,
            MOSSY {}
        }

        record Leaf<T>(T value) implements Tree<T> {}

        sealed interface Inner<U> extends Tree<U> {}

        record Stem<V>(Optional<Tree<V>> next) implements Inner<V> {}

        record Fork<W>(Pair<Tree<W>, Inner<W>> sides, Times at) implements Inner<W> {}
    }

    private sealed interface Command {
        enum Stop implements Command {
            NOW
        }

        record Retry(Optional<Command> command) implements Command {}
    }

    private sealed interface Query<T> {
        record AnyOf<E>(E first) implements Query<List<E>> {}
    }

    private sealed interface Link {
        record Page(URI address, Map<URI, Optional<URI>> redirects, int hits) implements Link {}
    }

    private record Doubling<T>(Doubling<Pair<T, T>> next) {}

    private record Defended(Optional<int[]> row) {
        Defended {
            row = row.map(int[]::clone);
        }
    }

    private static final class UriCodec implements Codec<URI> {
        @Override
        public void write(URI value, DataOutput out) throws IOException {
            out.writeUTF(value.toString());
        }

        @Override
        public URI read(DataInput in) throws IOException {
            return URI.create(in.readUTF());
        }
    }

    private static final Codec<Tree<Numbers>> TREES = Codec.ofRecord(new TypeToken<>() {});
    private static final List<String> ZONES =
            ZoneId.getAvailableZoneIds().stream().sorted().toList();

    /** Returns either bound as often as a value between them. */
    private static long between(Random random, long min, long max) {
        return random.nextBoolean() ? random.nextLong(min, max) : random.nextBoolean() ? min : max;
    }

    private static Times times(Random random) {
        LocalDate date = LocalDate.ofEpochDay(
                random.nextBoolean()
                        ? random.nextInt(30_000)
                        : between(random, LocalDate.MIN.toEpochDay(), LocalDate.MAX.toEpochDay()));
        LocalTime time = LocalTime.ofNanoOfDay(between(random, 0, LocalTime.MAX.toNanoOfDay()));
        ZoneOffset offset = ZoneOffset.ofTotalSeconds((int) between(random, -18 * 3600, 18 * 3600));
        ZoneId zone = random.nextBoolean()
                ? ZoneId.of(ZONES.get(random.nextInt(ZONES.size())))
                : ZoneId.ofOffset(List.of("", "UT", "UTC", "GMT").get(random.nextInt(4)), offset);
        long second = between(random, Instant.MIN.getEpochSecond(), Instant.MAX.getEpochSecond());
        return new Times(
                Instant.ofEpochSecond(second, random.nextInt(1_000_000_000)),
                Duration.ofSeconds(between(random, Long.MIN_VALUE, Long.MAX_VALUE), random.nextInt(1_000_000_000)),
                Period.of(random.nextInt(), random.nextInt(), random.nextInt()),
                date,
                time,
                date.atTime(time),
                time.atOffset(offset),
                date.atTime(time).atOffset(offset),
                date.atTime(time).atZone(zone),
                Year.from(date),
                YearMonth.from(date),
                MonthDay.from(date),
                offset,
                zone,
                date.getDayOfWeek(),
                date.getMonth());
    }

    private static Numbers numbers(Random random) {
        BigInteger integer =
                new BigInteger(random.nextInt(200), random).multiply(BigInteger.valueOf(random.nextInt(-1, 2)));
        List<Optional<Optional<String>>> nested =
                Arrays.asList(null, Optional.empty(), Optional.of(Optional.empty()), Optional.of(Optional.of("x")));
        return new Numbers(
                integer,
                new BigDecimal(integer, (int) between(random, Integer.MIN_VALUE, Integer.MAX_VALUE)),
                random.nextBoolean() ? null : new UUID(random.nextLong(), random.nextLong()),
                random.ints(random.nextInt(2)).findAny(),
                random.longs(random.nextInt(2)).findAny(),
                random.doubles(random.nextInt(2)).findAny(),
                nested.get(random.nextInt(nested.size())));
    }

    private static Tree<Numbers> tree(Random random, int depth) {
        if (depth > 0) {
            return new Tree.Fork<>(
                    new Pair<>(
                            tree(random, random.nextInt(depth)),
                            new Tree.Stem<>(Optional.of(tree(random, depth - 1)).filter(_ -> random.nextInt(4) > 0))),
                    times(random));
        }
        return random.nextInt(4) > 0 ? new Tree.Leaf<>(numbers(random)) : Tree.Stump.values()[random.nextInt(2)];
    }

    @Property(seed = "1", tries = 200)
    void everyValueArrivesEqual(@ForAll long seed) {
        Tree<Numbers> tree = tree(new Random(seed), 3);
        assertThat(copy(tree, TREES)).isEqualTo(tree);
    }

    @Property(seed = "2", tries = 20)
    void damagedBytesDecodeOrAreRefused(@ForAll long seed) {
        Random random = new Random(seed);
        CodecMarshal<Tree<Numbers>> marshal = new CodecMarshal<>(TREES);
        byte[] bytes = marshal.encode(tree(random, 2));
        int refused = 0;
        for (int at = 0; at < bytes.length - 5; at += 3) {
            byte[] damaged = bytes.clone();
            // The longest length, which is also a bad index and an extreme number.
            System.arraycopy(new byte[] {-1, -1, -1, -1, 7}, 0, damaged, at, 1 + random.nextInt(5));
            try {
                marshal.decode(damaged, 0, damaged.length);
            } catch (IllegalArgumentException e) {
                assertThat(e).hasCauseInstanceOf(IOException.class);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void aDamagedLengthOfANumberTakesNoMemory() {
        byte[] huge = {-1, -1, -1, -1, 7};
        Codec<BigDecimal> codec = Codec.ofRecord(BigDecimal.class);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> new CodecMarshal<>(codec).decode(huge, 0, huge.length))
                .withMessageContaining("exceeds the input");
        assertThatThrownBy(() -> codec.read(new DataInputStream(new ByteArrayInputStream(huge))))
                .isInstanceOf(IOException.class);
    }

    @Test
    void anHourThatOccursTwiceKeepsItsOffset() {
        ZonedDateTime early = LocalDateTime.of(2021, 10, 31, 2, 30).atZone(ZoneId.of("Europe/Berlin"));
        List<ZonedDateTime> both = List.of(early, early.withLaterOffsetAtOverlap());

        assertThat(copy(both, Codec.listOf(Codec.ofRecord(ZonedDateTime.class))))
                .doesNotHaveDuplicates()
                .isEqualTo(both);
    }

    @Test
    void aTimeFromOtherZoneRulesIsRefused() {
        byte[] at =
                new CodecMarshal<>(Codec.ofRecord(OffsetDateTime.class)).encode(Instant.EPOCH.atOffset(ZoneOffset.UTC));
        byte[] zone = new CodecMarshal<>(Codec.ofRecord(ZoneId.class)).encode(ZoneId.of("Asia/Tokyo"));
        byte[] bytes =
                ByteBuffer.allocate(at.length + zone.length).put(at).put(zone).array();

        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> new CodecMarshal<>(Codec.ofRecord(ZonedDateTime.class)).decode(bytes, 0, bytes.length))
                .withMessageContaining("Asia/Tokyo");
    }

    @Test
    void sortedDecimalsAreFoundAtAnyScale() {
        Map<BigDecimal, Integer> prices = new TreeMap<>(Map.of(new BigDecimal("1.5"), 7));
        Set<BigDecimal> falling = new TreeSet<>(Comparator.reverseOrder());
        falling.addAll(List.of(BigDecimal.ONE, BigDecimal.TWO));
        Codec<Pair<Map<BigDecimal, Integer>, Set<BigDecimal>>> codec = Codec.ofRecord(new TypeToken<>() {});

        var sorted = copy(new Pair<>(Collections.unmodifiableMap(prices), falling), codec);
        assertThat(sorted.first().get(new BigDecimal("1.50"))).isEqualTo(7);
        assertThat(sorted.second().add(new BigDecimal("2.0"))).isFalse();
        assertThat(sorted.second()).containsExactly(BigDecimal.TWO, BigDecimal.ONE);
        assertThat(copy(new Pair<>(prices, Set.of(new BigDecimal("2"), new BigDecimal("2.0"))), codec)
                        .second())
                .hasSize(2);
    }

    @Test
    void aConstructorMayCopyAnOptionalArray() {
        assertThat(copy(new Defended(Optional.of(new int[] {4})), Codec.ofRecord(Defended.class))
                        .row()
                        .orElseThrow())
                .containsExactly(4);
    }

    @Test
    void aSealedInterfaceNestsUpToTheLimit() {
        CodecMarshal<Command> marshal = new CodecMarshal<>(Codec.ofRecord(Command.class));
        Command deepest = Stream.<Command>iterate(Command.Stop.NOW, next -> new Command.Retry(Optional.of(next)))
                .skip(RecordCodec.MAX_DEPTH)
                .findFirst()
                .orElseThrow();
        byte[] bytes = marshal.encode(deepest);
        // Each level takes three bytes, so this is one more.
        byte[] deeper = ByteBuffer.allocate(3 + bytes.length)
                .put(bytes, 0, 3)
                .put(bytes)
                .array();

        assertThat(marshal.encode(marshal.decode(bytes, 0, bytes.length))).isEqualTo(bytes);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> marshal.encode(new Command.Retry(Optional.of(deepest))))
                .withMessageContaining("more than 1000 levels");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> marshal.decode(deeper, 0, deeper.length))
                .withMessageContaining("more than 1000 levels");
    }

    @Test
    void aPermittedRecordGetsItsArgumentFromWithinTheInterfaces() {
        Query<List<Year>> query = new Query.AnyOf<>(Year.of(1999));
        assertThat(copy(query, Codec.ofRecord(new TypeToken<Query<List<Year>>>() {})))
                .isEqualTo(query);
    }

    @Test
    @SuppressWarnings({"rawtypes", "unchecked"}) // The mistake under test.
    <T> void aTypeThatIsNotFullyKnownIsRefusedWithTheFix() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.ofRecord(Pair.class))
                .withMessageContainingAll("first holds A", "TypeToken");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.ofRecord(new TypeToken<List<T>>() {}))
                .withMessageContaining("List<T>");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.ofRecord(new TypeToken() {}))
                .withMessageContaining("type argument");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.ofRecord(Link.class))
                .withMessageContainingAll("address holds java.net.URI", "Codec.using");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.ofRecord(Doubling.class))
                .withMessageContaining("more than 100");
    }

    @Test
    void aGivenCodecServesItsClassAtAnyDepth() {
        URI home = URI.create("file:/home");
        CodecRegistry registry = Codec.using(URI.class, new UriCodec());
        List<Link> links = List.of(new Link.Page(null, Map.of(home, Optional.of(home.resolve("/a"))), 3));

        assertThat(copy(links, registry.ofRecord(new TypeToken<List<Link>>() {})))
                .isEqualTo(links);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.using(URI.class, new UriCodec()))
                .withMessageContaining("java.net.URI has a codec already");
    }

    @Test
    void aGivenCodecReplacesTheLibrarysOwn() {
        Codec<Link> codec = Codec.using(URI.class, new UriCodec())
                .using(Integer.class, new Codec<>() {
                    @Override
                    public void write(Integer value, DataOutput out) {
                        throw new UnsupportedOperationException("no " + value);
                    }

                    @Override
                    public Integer read(DataInput in) {
                        return 0;
                    }
                })
                .ofRecord(Link.class);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> copy(new Link.Page(null, null, 3), codec))
                .withMessageContaining("no 3");
    }

    @Test
    @SuppressWarnings("unchecked") // The mistake under test.
    void aValueOfTheWrongTypeIsAnIllegalArgument() {
        Object polluted = new Tree.Leaf<>("text");
        assertThatIllegalArgumentException().isThrownBy(() -> copy((Tree<Numbers>) polluted, TREES));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> copy(Arrays.asList(Command.Stop.NOW, null), Codec.listOf(Codec.ofRecord(Command.class))))
                .withMessageContaining("null cannot be encoded");
    }
}
