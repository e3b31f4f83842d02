package io.jshmem.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher with the pipes and locales that other programs leave it. */
@Tag("system")
class StandardStreamsIT extends Workbench {
    private static final String REMOTE = "--iface lo --launch-agent ./login -H far";
    private static final String ACCENTS = "\"$(printf 'gr\\303\\266\\303\\237e')\"";
    private static final String NONBLOCKING = "/usr/bin/python3 -c 'import os, sys; os.set_blocking(0, False);"
            + " os.set_blocking(1, False); os.execv(sys.argv[1], sys.argv[1:])' ";

    static final class Cat {
        public static void main(String[] args) throws IOException {
            System.in.transferTo(System.out);
        }
    }

    @BeforeEach
    void writeLaunchAgent() throws IOException {
        script("login", "shift; exec env -i PATH=/usr/bin:/bin /bin/sh -c \"$*\"");
    }

    /** Runs shell text in which {@code "$@"} is a command. */
    private LauncherRun shell(String text, List<String> command) throws IOException {
        return start(concat(List.of("bash", "-o", "pipefail", "-c", text, "bash"), command));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-np 1", REMOTE})
    void inputThatComesLateOnANonblockingPipeArrives(String options) throws Exception {
        List<String> job = concat(List.of(SCRIPT), List.of(options.split(" ")));
        LauncherRun run = shell(NONBLOCKING + "\"$@\"", concat(job, List.of("-cp", TEST_CLASSES, Cat.class.getName())));
        OutputStream input = run.process().getOutputStream();
        input.write("first\n".getBytes(UTF_8));
        input.flush();
        run.printed(1);
        input.write("second\n".getBytes(UTF_8));
        assertThat(run.exits(0).lines()).containsExactly("first", "second");
    }

    @Test
    void aSlowReaderOfANonblockingPipeGetsEverything() throws Exception {
        String slowReader = "{ read -r line; sleep 0.3; echo \"$line\"; cat; }";
        LauncherRun run = shell(NONBLOCKING + "\"$@\" | " + slowReader, scenarioCommand("-np 2", "chatter"));
        assertThat(run.exits(0).lines()).hasSize(400).allMatch(line -> line.matches("(0{10000}|1{10000}) \\d+"));
    }

    @Test
    void closedInputIsEmptyAndClosedOutputFailsTheJob() throws Exception {
        List<String> job = scenarioCommand("-np 1", "checksum");
        assertThat(shell("\"$@\" <&- 2>&-", job).exits(0).lines()).containsExactly("PE 0 read 0 0");
        assertThat(shell("\"$@\" <&- >&-", job).exits(1).err()).contains("cannot pass on the job's output");
        assertThat(shell("\"$@\" >&-", List.of(SCRIPT, "--dry-run")).exits(1).err())
                .contains("cannot write the standard output");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-np 1", REMOTE})
    void accentsArriveUnderTheCLocale(String options) throws Exception {
        LauncherRun run = shell("LC_ALL=C \"$@\" " + ACCENTS, scenarioCommand(options, "echo"));
        assertThat(run.exits(0).lines()).containsExactly("größe");
    }

    @Test
    void textThatWouldNotArriveWholeIsRefused() throws Exception {
        assertThat(shell("LC_ALL=C.UTF-8 \"$@\" \"$(printf 'gr\\366sse')\"", scenarioCommand("-np 1", "echo"))
                        .exits(2)
                        .err())
                .contains("convert it to UTF-8");
        // This host lacks the launcher's locale.
        script("login", "shift; exec /bin/sh -c \"$(echo \"$*\" | sed s/C.UTF-8/xx_XX.UTF-8/g)\"");
        assertThat(shell("LC_ALL=C.UTF-8 \"$@\" " + ACCENTS, scenarioCommand(REMOTE, "echo"))
                        .exits(2)
                        .err())
                .contains("on far", "would not reach the PEs whole");
    }
}
