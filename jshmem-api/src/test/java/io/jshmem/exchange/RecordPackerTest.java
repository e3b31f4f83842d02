package io.jshmem.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordPackerTest {
    private record Inner(double x, float y) {}

    private record Every(boolean z, byte b, char c, short s, int i, Inner inner, long l) {}

    private record Doubled(byte kept, int value) {
        Doubled {
            value *= 2;
        }
    }

    private record Negated(float value) {
        Negated {
            value = -value;
        }
    }

    private record Outer(Doubled inner) {}

    private record Positive(int value) {
        @SuppressWarnings("UnusedMethod") // Unpacking calls it.
        Positive {
            if (value < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    @Test
    void everyPrimitiveArrivesEqual() {
        List<Every> sent = List.of(
                new Every(true, (byte) -1, 'x', (short) -2, -3, new Inner(-0.0, Float.NaN), Long.MIN_VALUE),
                new Every(false, (byte) 1, Character.MAX_VALUE, (short) 2, 3, new Inner(Double.NaN, 0.1f), 4));
        Payload payload = Payload.ofRecords(Every.class, sent);

        assertThat(payload.byteSize()).isEqualTo(2 * 30);
        assertThat(payload.records(Every.class)).isEqualTo(sent);
    }

    @Test
    void aConstructorThatChangesAComponentIsRefused() {
        assertThatThrownBy(() -> copy(Outer.class, new Outer(new Doubled((byte) 1, 1))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("Doubled", "changes the component value");
        assertThatThrownBy(() -> copy(Negated.class, new Negated(0))).hasMessageContaining("changes the component");
    }

    @Test
    void aConstructorThatThrowsIsNamed() {
        assertThatThrownBy(
                        () -> Payload.of(MemorySegment.ofArray(new int[] {-1})).records(Positive.class))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("Positive", "negative");
    }

    @Test
    void aNullRecordIsRefused() {
        assertThatThrownBy(() -> copy(Outer.class, new Outer(null))).hasMessageContainingAll("a null", "Doubled");
    }

    private static <R extends Record> List<R> copy(Class<R> type, R value) {
        return Payload.ofRecords(type, List.of(value)).records(type);
    }
}
