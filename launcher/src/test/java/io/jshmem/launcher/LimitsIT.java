package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs under the limits that batch systems set, and with a share of the host. */
@Tag("system")
class LimitsIT extends Workbench {
    @ParameterizedTest
    @ValueSource(strings = {"-v 16000000", "-f 200000", "-f 102400"})
    void theDefaultHeapShrinksToFit(String limit) throws Exception {
        assertThat(under(limit, scenarioCommand("-np 4", "ring")).exits(0).lines())
                .hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "-v, 1000000, -np 2",
        "-v, 8000000, -np 3 --heap 2g -J-Xmx4g",
        "-f, 100000, -np 2 --heap 64m",
        "-n, 24, -np 4"
    })
    void aLimitThatIsTooLowIsNamedWithAValueThatWorks(String limit, long low, String options) throws Exception {
        assertFixWorks(limit, low, scenarioCommand(options, "ring"));
    }

    /** The job has a launcher with a compiler, an agent, probes of libfabric and PEs. No cache can be made under this limit. */
    @Test
    void everyJvmFitsTwoGigabytes() throws Exception {
        script("login", "shift; exec env -i PATH=/usr/bin:/bin /bin/sh -c \"$*\"");
        Path cache = folder.resolve("cache");
        environment.put("JSHMEMRUN_CACHE", cache.toString());
        String options = " --transport fabric --iface lo --launch-agent ./login -H far,localhost ";

        LauncherRun run = under("-v 1953125", List.of((SCRIPT + options + ROOT + "/examples/Ring.java").split(" ")));

        assertThat(run.exits(0).lines()).containsExactlyInAnyOrder("PE 0 got 1", "PE 1 got 0");
        assertThat(run.err()).isEmpty();
        assertThat(cache).isDirectoryNotContaining(cached -> Files.exists(cached.resolve("stamp")));
    }

    @Test
    void compilingIsCountedAmongTheOpenFiles() throws Exception {
        assertFixWorks("-n", 24, List.of(SCRIPT, "-np", "1", ROOT + "/examples/Ring.java"));
    }

    @Test
    void aJvmHasThreadsForItsShare() throws Exception {
        int many = Math.min(8, Runtime.getRuntime().availableProcessors());
        String[] flags = {"echo", "flag:ParallelGCThreads"};
        List<String> whole = scenario("-np 1 -J-XX:+UseParallelGC -J-XX:ActiveProcessorCount=16", flags)
                .exits(0)
                .lines();

        List<String> shared = scenario("-np " + many + " -J-XX:+UseParallelGC", flags)
                .exits(0)
                .lines();

        assertThat(whole.getFirst()).isEqualTo("13");
        String share = Integer.toString(Math.min(8, Runtime.getRuntime().availableProcessors() / many));
        assertThat(shared).containsOnly(share);
    }

    private void assertFixWorks(String limit, long low, List<String> command) throws Exception {
        LauncherRun refused = under(limit + " " + low, command);
        assertThat(refused.process().waitFor()).isIn(1, 2);
        Matcher mend = Pattern.compile("ulimit " + limit + " .*raise (?:it|the limit) to (\\d+)")
                .matcher(refused.err());
        assertThat(mend.find()).as(refused.err()).isTrue();
        assertThat(shm).isEmptyDirectory();

        under(limit + " " + mend.group(1), command).exits(0);
    }

    private LauncherRun under(String limit, List<String> command) throws IOException {
        return start(concat(List.of("bash", "-c", "ulimit " + limit + " && exec \"$@\"", "bash"), command));
    }
}
