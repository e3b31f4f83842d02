package io.jshmem;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Members compare the formats of their codecs, so a format must differ exactly where the encoding may. */
@SuppressWarnings("UnusedVariable") // The fields are read by reflection.
class CodecFormatTest {
    private record Pair<A, B>(A first, B second) {}

    private abstract static class Longs implements Codec<Long> {
        int calls;

        @Override
        public void write(Long value, DataOutput out) throws IOException {
            calls++;
            out.writeLong(value);
        }

        @Override
        public Long read(DataInput in) throws IOException {
            return in.readLong();
        }
    }

    private static class Holding extends Longs {
        final Object held;

        Holding(Object held) {
            this.held = held;
        }
    }

    private static final class Recursive extends Longs {
        final Codec<Long> other = new Holding(this);
        final Codec<List<Long>> lists = Codec.listOf(this);
    }

    private static Codec<Long> shifted(int bits) {
        return new Longs() {
            @Override
            public void write(Long value, DataOutput out) throws IOException {
                out.writeLong(value << bits);
            }
        };
    }

    private static List<String> formats() {
        Stream<Object> parameters = Stream.of(
                1,
                2,
                2.5,
                "1",
                "a\", \"b",
                List.of("a", "b"),
                List.of("b", "a"),
                List.of("a\", \"b"),
                Set.of(1, 2),
                Map.of(1, 2),
                Map.of(2, 1),
                Optional.of(1),
                Optional.of(2),
                TimeUnit.DAYS,
                TimeUnit.HOURS,
                Long.class,
                Double.class,
                UTF_8,
                UTF_16,
                ByteOrder.BIG_ENDIAN,
                ByteOrder.LITTLE_ENDIAN,
                ZoneId.of("Asia/Tokyo"),
                ZoneId.of("UTC"),
                Duration.ZERO,
                BigDecimal.TEN,
                Codec.LONG,
                Codec.DOUBLE,
                shifted(1),
                shifted(2),
                new Pair<>(1, 2),
                new Pair<>(2, 1));
        Stream<Codec<?>> others = Stream.of(
                shifted(1),
                shifted(2),
                new Holding(1) {},
                new Recursive(),
                Codec.listOf(shifted(1)),
                Codec.listOf(shifted(2)),
                Codec.listOf(Codec.LONG),
                Codec.ofRecord(new TypeToken<List<Long>>() {}),
                Codec.ofRecord(Instant.class),
                Codec.ofRecord(Duration.class),
                Codec.ofRecord(new TypeToken<Optional<Instant>>() {}),
                Codec.ofRecord(new TypeToken<Pair<Long, Double>>() {}),
                Codec.ofRecord(new TypeToken<Pair<Double, Long>>() {}),
                Codec.using(Long.class, shifted(1)).ofRecord(new TypeToken<Pair<Double, Long>>() {}),
                Codec.using(Long.class, shifted(2)).ofRecord(new TypeToken<Pair<Double, Long>>() {}),
                Codec.LONG,
                Codec.named("long", Codec.LONG),
                Codec.named("other", Codec.LONG));
        return Stream.concat(parameters.map(Holding::new), others)
                .map(CodecFormat::of)
                .toList();
    }

    @Test
    void codecsWithOtherParametersOrTypesDiffer() {
        assertThat(formats()).doesNotHaveDuplicates().isEqualTo(formats());
    }

    @Test
    void buffersCachesAndCountersAreNotCompared() {
        Holding used = new Holding(null);
        used.calls++;

        assertThat(Stream.of(new byte[3], new ArrayList<>(List.of(1)), new AtomicLong(5), new Object())
                        .map(state -> CodecFormat.of(new Holding(state))))
                .containsOnly(CodecFormat.of(used));
    }

    @Test
    void aSetIsDescribedInTheSameOrderInEveryJvm() {
        assertThat(CodecFormat.of(new Holding(Set.of(5, 3, 8, 1, 9, 2, 7)))).endsWith("[held=[1, 2, 3, 5, 7, 8, 9]]");
    }

    @Test
    void aNamedCodecIsComparedByItsNameAlone() {
        Codec<Long> named = Codec.named("ticks", new Holding(1));

        assertThat(CodecFormat.of(named)).isEqualTo(CodecFormat.of(Codec.named("ticks", new Holding(2))));
        assertThat(CodecTest.copy(7L, named)).isEqualTo(7);
    }
}
