package io.jshmem.bench.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.ToDoubleBiFunction;
import org.junit.jupiter.api.Test;

class LinkChangesTest {
    private static final LinkMap HEALTHY = map("a b c d", (_, _) -> 100);

    private static LinkMap map(String names, ToDoubleBiFunction<String, String> bandwidth) {
        List<String> hosts = List.of(names.split(" "));
        List<List<Double>> table = hosts.stream()
                .map(from -> hosts.stream()
                        .map(to -> from.equals(to) ? 0 : bandwidth.applyAsDouble(from, to))
                        .toList())
                .toList();
        return new LinkMap(hosts, table, table);
    }

    private static List<String> changes(LinkMap now) {
        return LinkChanges.between("now", now, "before", HEALTHY);
    }

    @Test
    void theHostThatChangedIsNamedWhereverItStands() {
        assertThat(changes(map("d c e b a", (_, to) -> to.equals("c") ? 10 : 95)))
                .containsExactly(
                        "host c changed: sends 95.0 MB/s against 100 MB/s, receives 10.0 MB/s against 100 MB/s",
                        "only in now: e");
    }

    @Test
    void oneLinkAllLinksAndNoLinkAreToldApart() {
        assertThat(changes(map("a b c d", (from, to) -> (from + to).equals("db") ? 300 : 100)))
                .containsExactly("link b - d changed: there 100 MB/s against 100 MB/s, back 300 MB/s against 100 MB/s");
        assertThat(changes(map("a b c d", (_, _) -> 10)))
                .containsExactly("every link changed; the typical one has 10.0 MB/s against 100 MB/s");
        assertThat(changes(map("a b c d", (_, _) -> 80)))
                .singleElement()
                .asString()
                .startsWith("no link changed");
        assertThat(changes(map("a x", (_, _) -> 80)))
                .containsExactly("no link is in both runs", "only in now: x", "only in before: b, c, d");
    }
}
