package io.jshmem.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Context;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricHeap;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.TeamConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Ties the routine families of OpenSHMEM 1.6 to the cases that check them and to the porting guide. */
class CoverageTest {
    private static final Path ROOT = Path.of(System.getProperty("project.root"));

    private static List<String> routines() throws IOException {
        return Files.readAllLines(ROOT.resolve("conformance/routines.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t")[0])
                .toList();
    }

    @Test
    void theListHasEveryFamilyOnce() throws IOException {
        assertThat(routines()).hasSize(111).doesNotHaveDuplicates();
    }

    /** A global exit ends the job that the suite runs in, so {@link FailureTest} checks it. */
    @Test
    void everyFamilyHasACase() throws IOException {
        Stream<String> covered = Suite.all().stream().flatMap(each -> each.routines().stream());
        assertThat(Stream.concat(covered, Stream.of("shmem_global_exit")).distinct())
                .containsExactlyInAnyOrderElementsOf(routines());
    }

    @Test
    void casesHaveDifferentNames() {
        assertThat(Suite.all()).extracting(Case::name).doesNotHaveDuplicates();
    }

    @Test
    void thePortingGuideHasARowForEveryFamily() throws IOException {
        assertThat(column(1).flatMap(cell -> matches("`(\\w+)", cell))).containsAll(routines());
    }

    @Test
    void thePortingGuideNamesOnlyMethodsThatExist() throws IOException {
        List<String> methods = Stream.of(
                        Shmem.class,
                        SymmetricHeap.class,
                        SymmetricLongArray.class,
                        Signal.class,
                        SymmetricLock.class,
                        Team.class,
                        Team.Grid.class,
                        Context.class,
                        TeamConfig.class,
                        Shmem.Version.class)
                .flatMap(type -> Stream.of(type.getMethods()))
                .map(method -> method.getName())
                .toList();
        assertThat(column(2).flatMap(cell -> matches("\\.(\\w+)\\(", cell)))
                .isNotEmpty()
                .isSubsetOf(methods);
    }

    private static Stream<String> column(int number) throws IOException {
        return Files.readAllLines(ROOT.resolve("docs/porting.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.split("\\|")[number]);
    }

    private static Stream<String> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }
}
