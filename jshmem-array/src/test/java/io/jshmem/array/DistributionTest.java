package io.jshmem.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DistributionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            64 64 64 | 0 0 0 | 8  | [2, 2, 2]
            64 64 64 | 0 0 0 | 12 | [3, 2, 2]
            64 64 64 | 0 0 0 | 2  | [2, 1, 1]
            10 1000  | 0 0   | 6  | [1, 6]
            300 200  | 0 0   | 6  | [3, 2]
            200 300  | 0 0   | 6  | [2, 3]
            64 64 64 | 1 0 0 | 12 | [1, 4, 3]
            64 64    | 2 3   | 6  | [2, 3]
            """)
    void theGridHasTheLeastSurface(String shape, String grid, int nPes, String expected) {
        Distribution distribution = Distribution.of(
                        Stream.of(shape.split(" ")).mapToLong(Long::parseLong).toArray())
                .grid(Stream.of(grid.split(" ")).mapToInt(Integer::parseInt).toArray());
        assertThat(Arrays.toString(ProcessGrid.choose(distribution, nPes))).isEqualTo(expected);
    }

    @Test
    void aDistributionKeepsNoneOfItsArguments() {
        long[] shape = {4, 5};
        int[] grid = {2, 0};
        Distribution plain = Distribution.of(shape);
        Distribution full = plain.grid(grid).periodic(1).ghosts(2);
        shape[0] = grid[0] = 9;
        assertThat(plain).isEqualTo(Distribution.of(4, 5)).isNotEqualTo(full);
        assertThat(full).hasToString("shape [4, 5], ghosts 2, periodic [1], grid [2, 0]");
    }

    @Test
    void badOptionsAreRefused() {
        Distribution square = Distribution.of(4, 4);
        Map<String, Runnable> calls = Map.of(
                "0 dimensions", Distribution::of,
                "8 dimensions", () -> Distribution.of(new long[8]),
                "negative", () -> Distribution.of(3, -1),
                "2^56", () -> Distribution.of(1L << 32, 1L << 32),
                "ghosts 2147483647", () -> square.ghosts(Integer.MAX_VALUE),
                "is -1", () -> square.ghosts(-1),
                "dimension 2", () -> square.periodic(2),
                "each of 2 dimensions", () -> square.grid(4),
                "[2, 2] does not fit 8 PEs", () -> ProcessGrid.choose(square.grid(2, 2), 8),
                "ends before", () -> Box.of(new long[] {2}, new long[] {1}));
        calls.forEach((part, call) -> assertThatThrownBy(call::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(part));
    }

    @Test
    void boxesIntersect() {
        Box box = Box.of(new long[] {-1, 2}, new long[] {3, 7});
        Box all = Box.of(new long[] {Long.MIN_VALUE, 0}, new long[] {Long.MAX_VALUE, 4});
        assertThat(box.size()).isEqualTo(20);
        assertThat(box.intersect(all)).isEqualTo(Box.of(new long[] {-1, 2}, new long[] {3, 4}));
        Box apart = box.intersect(Box.of(new long[] {5, 9}, new long[] {6, 11}));
        assertThat(apart.isEmpty()).isTrue();
        assertThat(apart.size()).isZero();
        assertThatThrownBy(all::size).isInstanceOf(ArithmeticException.class);
    }
}
