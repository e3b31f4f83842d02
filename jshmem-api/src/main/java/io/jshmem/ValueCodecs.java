package io.jshmem;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The codecs of the JDK's value classes: times, big numbers, UUIDs and optional numbers. Each value is encoded as the
 * parts that its {@code equals} compares. Only a program that needs one of them pays for loading this class.
 */
final class ValueCodecs {
    private record ValueCodec<T>(Class<T> type, Codecs.Writer<T> writer, Codecs.Reader<T> reader)
            implements BuiltinCodec<T> {
        @Override
        public void write(T value, DataOutput out, int depth) throws IOException {
            writer.write(out, value);
        }

        @Override
        public T read(DataInput in, int depth) throws IOException {
            try {
                return reader.read(in);
            } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
                throw new IOException("a " + this + " is not valid on this PE: " + e.getMessage(), e);
            }
        }

        @Override
        public String toString() {
            return type.getSimpleName();
        }
    }

    private static final Map<Class<?>, BuiltinCodec<?>> CODECS = all();

    private ValueCodecs() {}

    static @Nullable BuiltinCodec<?> find(Class<?> type) {
        return CODECS.get(type);
    }

    private static Map<Class<?>, BuiltinCodec<?>> all() {
        Codec<Integer> ints = Codec.INT;
        Codec<Long> longs = Codec.LONG;
        var date = of(LocalDate.class, longs, LocalDate::toEpochDay, LocalDate::ofEpochDay);
        var time = of(LocalTime.class, longs, LocalTime::toNanoOfDay, LocalTime::ofNanoOfDay);
        var offset = of(ZoneOffset.class, ints, ZoneOffset::getTotalSeconds, ZoneOffset::ofTotalSeconds);
        var zone = of(ZoneId.class, Codec.STRING, ZoneId::getId, ZoneId::of);
        var local = of(
                LocalDateTime.class,
                date,
                LocalDateTime::toLocalDate,
                time,
                LocalDateTime::toLocalTime,
                LocalDateTime::of);
        var fixed = of(
                OffsetDateTime.class,
                local,
                OffsetDateTime::toLocalDateTime,
                offset,
                OffsetDateTime::getOffset,
                OffsetDateTime::of);
        var integer = of(BigInteger.class, Codec.BYTE_ARRAY, BigInteger::toByteArray, BigInteger::new);
        return Stream.<ValueCodec<?>>of(
                        date,
                        time,
                        offset,
                        zone,
                        local,
                        fixed,
                        integer,
                        // Strict, so that a PE with other rules for the zone refuses the value and does not shift it.
                        of(
                                ZonedDateTime.class,
                                fixed,
                                ZonedDateTime::toOffsetDateTime,
                                zone,
                                ZonedDateTime::getZone,
                                (at, id) -> ZonedDateTime.ofStrict(at.toLocalDateTime(), at.getOffset(), id)),
                        of(
                                OffsetTime.class,
                                time,
                                OffsetTime::toLocalTime,
                                offset,
                                OffsetTime::getOffset,
                                OffsetTime::of),
                        of(
                                Instant.class,
                                longs,
                                Instant::getEpochSecond,
                                ints,
                                Instant::getNano,
                                Instant::ofEpochSecond),
                        of(Duration.class, longs, Duration::getSeconds, ints, Duration::getNano, Duration::ofSeconds),
                        new ValueCodec<>(
                                Period.class,
                                ValueCodecs::writePeriod,
                                in -> Period.of(in.readInt(), in.readInt(), in.readInt())),
                        of(Year.class, ints, Year::getValue, Year::of),
                        of(YearMonth.class, ints, YearMonth::getYear, ints, YearMonth::getMonthValue, YearMonth::of),
                        of(MonthDay.class, ints, MonthDay::getMonthValue, ints, MonthDay::getDayOfMonth, MonthDay::of),
                        of(
                                BigDecimal.class,
                                integer,
                                BigDecimal::unscaledValue,
                                ints,
                                BigDecimal::scale,
                                BigDecimal::new),
                        of(
                                UUID.class,
                                longs,
                                UUID::getMostSignificantBits,
                                longs,
                                UUID::getLeastSignificantBits,
                                UUID::new),
                        of(
                                OptionalInt.class,
                                optional(ints),
                                value -> value.stream().boxed().findAny(),
                                boxed -> boxed.stream()
                                        .mapToInt(Integer::intValue)
                                        .findAny()),
                        of(
                                OptionalLong.class,
                                optional(longs),
                                value -> value.stream().boxed().findAny(),
                                boxed -> boxed.stream()
                                        .mapToLong(Long::longValue)
                                        .findAny()),
                        of(
                                OptionalDouble.class,
                                optional(Codec.DOUBLE),
                                value -> value.stream().boxed().findAny(),
                                boxed -> boxed.stream()
                                        .mapToDouble(Double::doubleValue)
                                        .findAny()))
                .collect(Collectors.toUnmodifiableMap(ValueCodec::type, codec -> codec));
    }

    private static <T, A> ValueCodec<T> of(Class<T> type, Codec<A> codec, Function<T, A> part, Function<A, T> make) {
        return new ValueCodec<>(
                type, (out, value) -> codec.write(part.apply(value), out), in -> make.apply(codec.read(in)));
    }

    private static <T, A, B> ValueCodec<T> of(
            Class<T> type,
            Codec<A> firstCodec,
            Function<T, A> first,
            Codec<B> secondCodec,
            Function<T, B> second,
            BiFunction<A, B, T> make) {
        return new ValueCodec<>(
                type,
                (out, value) -> {
                    firstCodec.write(first.apply(value), out);
                    secondCodec.write(second.apply(value), out);
                },
                in -> make.apply(firstCodec.read(in), secondCodec.read(in)));
    }

    private static <T> Codec<Optional<T>> optional(Codec<T> codec) {
        return new OptionalCodec<>(Codecs.asBuiltin(codec));
    }

    private static void writePeriod(DataOutput out, Period period) throws IOException {
        out.writeInt(period.getYears());
        out.writeInt(period.getMonths());
        out.writeInt(period.getDays());
    }
}
