package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

/** Team arithmetic against models that simply count through the PEs. */
class TeamMembershipTest {
    @Property(seed = "1", tries = 3000)
    void aStridedTeamIsItsProgressionOrIsRefused(
            @ForAll @IntRange(min = 1, max = 12) int nPes,
            @ForAll @IntRange(min = -1, max = 12) int start,
            @ForAll @IntRange(min = -4, max = 4) int stride,
            @ForAll @IntRange(min = -1, max = 6) int size) {
        List<Integer> members = new ArrayList<>();
        long pe = start;
        while (members.size() < size && pe >= 0 && pe < nPes && !members.contains((int) pe)) {
            members.add((int) pe);
            pe += stride;
        }
        if (size > 0 && members.size() == size) {
            assertThat(list(TeamMembership.strided(nPes, start, stride, size))).isEqualTo(members);
        } else {
            assertThatThrownBy(() -> TeamMembership.strided(nPes, start, stride, size))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll("start " + start, "stride " + stride, "size " + size);
        }
    }

    @Property(seed = "2")
    void extremeArgumentsDoNotWrapAround(@ForAll int start, @ForAll int stride, @ForAll int size) {
        aStridedTeamIsItsProgressionOrIsRefused(7, start, stride, size);
        aStridedTeamIsItsProgressionOrIsRefused(7, 3, stride, size);
    }

    @Property(seed = "3")
    void rowsAndColumnsHoldThePesWithTheSameCoordinate(
            @ForAll @IntRange(min = 1, max = 40) int nPes, @ForAll @IntRange(min = 1) int xrange) {
        for (int pe = 0; pe < nPes; pe++) {
            int x = pe % xrange;
            int y = pe / xrange;
            assertThat(TeamMembership.row(nPes, xrange, pe))
                    .isEqualTo(IntStream.range(0, nPes)
                            .filter(other -> other / xrange == y)
                            .toArray());
            assertThat(TeamMembership.column(nPes, xrange, pe))
                    .isEqualTo(IntStream.range(0, nPes)
                            .filter(other -> other % xrange == x)
                            .toArray());
        }
    }

    @Property(seed = "4")
    void aColorsMembersAreOrderedByKeyAndThenByNumber(
            @ForAll @Size(max = 24) List<@IntRange(min = -2, max = 2) Integer> colorsAndKeys,
            @ForAll @IntRange(min = -2, max = 2) int color) {
        List<Integer> members = new ArrayList<>();
        for (int key = -2; key <= 2; key++) {
            for (int pe = 0; pe < colorsAndKeys.size() / 2; pe++) {
                if (colorsAndKeys.get(2 * pe) == color && colorsAndKeys.get(2 * pe + 1) == key) {
                    members.add(pe);
                }
            }
        }
        long[] words = colorsAndKeys.stream().mapToLong(word -> word).toArray();
        assertThat(list(TeamMembership.colored(words, color))).isEqualTo(members);
    }

    @Test
    void aNegativeStrideReversesAndAZeroStrideNamesOnePe() {
        assertThat(TeamMembership.strided(4, 3, -1, 4)).containsExactly(3, 2, 1, 0);
        assertThat(TeamMembership.strided(4, 2, 0, 1)).containsExactly(2);
        assertThatThrownBy(() -> TeamMembership.strided(4, 1, -1, 3)).isInstanceOf(IllegalArgumentException.class);
    }

    private static List<Integer> list(int[] members) {
        return IntStream.of(members).boxed().toList();
    }

    @Test
    void twoStridedRunsMeetExactlyWhenTheyShareAnElement() {
        SplittableRandom random = new SplittableRandom(15);
        for (int trial = 0; trial < 5000; trial++) {
            int gap = random.nextInt(-30, 31);
            int stride = random.nextInt(1, 8);
            int otherStride = random.nextInt(1, 8);
            int count = random.nextInt(12);
            boolean shared = IntStream.range(0, count * count)
                    .anyMatch(pair -> gap + pair / count * stride == pair % count * otherStride);
            assertThat(TeamMembership.stridesOverlap(gap, stride, otherStride, count))
                    .as("gap %d, strides %d and %d, count %d", gap, stride, otherStride, count)
                    .isEqualTo(shared);
        }
    }
}
