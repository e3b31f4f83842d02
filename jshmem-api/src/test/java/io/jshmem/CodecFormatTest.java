package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Members compare the formats of their codecs, so a format must differ exactly where the encoding may. */
class CodecFormatTest {
    private record Pair<A, B>(A first, B second) {}

    private abstract static class Longs implements Codec<Long> {

        @Override
        public void write(Long value, DataOutput out) throws IOException {
            out.writeLong(value);
        }

        @Override
        public Long read(DataInput in) throws IOException {
            return in.readLong();
        }
    }

    private static final class One extends Longs {}

    private static final class Other extends Longs {}

    private static List<String> formats() {
        Stream<Codec<?>> codecs = Stream.of(
                new One(),
                new Other(),
                Codec.listOf(new One()),
                Codec.listOf(new Other()),
                Codec.listOf(Codec.LONG),
                Codec.ofRecord(new TypeToken<List<Long>>() {}),
                Codec.ofRecord(Instant.class),
                Codec.ofRecord(Duration.class),
                Codec.ofRecord(new TypeToken<Optional<Instant>>() {}),
                Codec.ofRecord(new TypeToken<Pair<Long, Double>>() {}),
                Codec.ofRecord(new TypeToken<Pair<Double, Long>>() {}),
                Codec.using(Long.class, new One()).ofRecord(new TypeToken<Pair<Double, Long>>() {}),
                Codec.using(Long.class, new Other()).ofRecord(new TypeToken<Pair<Double, Long>>() {}),
                Codec.LONG,
                Codec.named("long", Codec.LONG),
                Codec.named("other", Codec.LONG));
        return codecs.map(Codecs::format).toList();
    }

    @Test
    void codecsOfOtherClassesOrTypesDiffer() {
        assertThat(formats()).doesNotHaveDuplicates().isEqualTo(formats());
    }

    @Test
    void aNamedCodecIsComparedByItsNameAlone() {
        Codec<Long> named = Codec.named("ticks", new One());

        assertThat(Codecs.format(named)).isEqualTo(Codecs.format(Codec.named("ticks", new Other())));
        assertThat(CodecTest.copy(7L, named)).isEqualTo(7);
    }
}
