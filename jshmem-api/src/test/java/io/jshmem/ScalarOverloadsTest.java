package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Kotlin widens no argument, so it needs an overload for each type. Java would widen, and must get the same result. */
class ScalarOverloadsTest {
    @Test
    void eachScalarCollectiveTakesIntsAndFloatsAndReturnsTheWideType() throws NoSuchMethodException {
        List<String> names = Stream.of(Team.class.getMethods())
                .filter(method -> List.of(method.getParameterTypes()).equals(List.of(ReduceOp.class, long.class)))
                .map(Method::getName)
                .toList();

        assertThat(names).contains("reduce", "inclusiveScan", "exclusiveScan");
        for (String name : names) {
            assertThat(Team.class.getMethod(name, ReduceOp.class, int.class).getReturnType())
                    .isEqualTo(long.class);
            assertThat(Team.class.getMethod(name, ReduceOp.class, float.class).getReturnType())
                    .isEqualTo(double.class);
        }
    }
}
