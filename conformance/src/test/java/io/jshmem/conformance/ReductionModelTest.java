package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.ReduceOp;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The suite demands exact results, so its floating values must leave the order of combining free in large jobs too. */
class ReductionModelTest {
    private static final int MEMBERS = 1024;
    private static final int LENGTH = 1000;

    @ParameterizedTest
    @EnumSource(names = {"SUM", "PROD", "COMPLEX_PROD"})
    void floatsGiveOneFiniteResultInEitherOrder(ReduceOp op) {
        long[] result = combined(op, turn -> turn);

        assertThat(combined(op, turn -> MEMBERS - 1 - turn)).isEqualTo(result);
        assertThat(LongStream.of(result).mapToDouble(ArrayKind.FLOAT::valueOf))
                .allMatch(Double::isFinite)
                .filteredOn(value -> value != 0)
                .hasSizeGreaterThan(LENGTH / 5);
    }

    private static long[] combined(ReduceOp op, IntUnaryOperator memberAt) {
        ArrayKind<?, ?> kind = ArrayKind.FLOAT;
        long[] result = ReductionModel.identity(kind, op, LENGTH);
        for (int turn = 0; turn < MEMBERS; turn++) {
            ReductionModel.combine(
                    kind, op, result, ReductionModel.source(kind, op, LENGTH, memberAt.applyAsInt(turn)));
        }
        return ReductionModel.comparable(kind, op, result);
    }
}
