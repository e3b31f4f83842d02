package io.jshmem.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    private static List<String> place(String hosts, Integer nPes, Integer perHost, String mapBy) {
        return new Placement(nPes, perHost, mapBy).place(Hostfile.parseList(hosts));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:2,b:2             |   |   | slot       | aabb
            a:2,b:2             | 3 |   | slot       | aab
            a:2,b:2             | 7 |   | slot       | aabbaab
            a,b,A               |   |   | slot       | aab
            a:0,b               | 2 |   | slot       | bb
            a:3,b,c:2           |   |   | node       | abcaca
            a:2,b:2             | 3 |   | NODE       | aba
            a,b                 |   | 2 | slot       | aabb
            a:4,b:4             | 3 | 2 | slot       | aab
            a:4,b:4             |   | 2 | node       | abab
            a,b                 |   |   | ppr:3:node | aaabbb
            a max_slots=1,b     | 4 |   | slot       | abbb
            a:2 max_slots=3,b   | 6 |   | slot       | aababb
            """)
    void dealsPesToHosts(String hosts, Integer nPes, Integer perHost, String mapBy, String expected) {
        assertThat(String.join("", place(hosts, nPes, perHost, mapBy))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a               | 0     |   | slot         | -np takes a number of PEs from 1 to 65536, not 0
            a               | 65537 |   | slot         | not 65537
            a               |       | 0 | slot         | -N takes
            a slots=65536,b |       |   | slot         | limit of 65536
            a:0             | 1     |   | slot         | no slots
            a,b             | 5     | 2 | slot         | 5 PEs do not fit: 2 on each host allows 4
            a max_slots=2   | 3     |   | slot         | max_slots allows 2
            a max_slots=2   |       | 3 | slot         | max_slots=2 of a
            a               |       | 2 | ppr:3:node   | contradicts
            a               |       |   | ppr:1:socket | --map-by ppr:1:socket is not supported
            a,,b            |       |   | slot         | -H a,,b
            """)
    void refusesWhatCannotBeHonoured(String hosts, Integer nPes, Integer perHost, String mapBy, String message) {
        assertThatThrownBy(() -> place(hosts, nPes, perHost, mapBy)).hasMessageContaining(message);
    }

    @Test
    void placesTheLargestJob() {
        assertThat(place("a,b", 65_536, null, "node")).hasSize(65_536).endsWith("a", "b");
    }
}
