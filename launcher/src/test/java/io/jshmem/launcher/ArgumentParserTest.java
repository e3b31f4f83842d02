package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.ShmemException;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentParserTest {
    @TempDir
    Path home;

    private static Options parse(String line) {
        return ArgumentParser.parse(List.of(line.split(" ")));
    }

    private RunCommand launch(String line) {
        return new RunCommand(parse(line), new Installation(home, home, home), Map.of("JSHMEM_HEAP_SIZE", "1m"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-np 4", "--np 4", "-n 4", "--n 4", "-n4", "--np=4", "-np 2 -np 4"})
    void takesOneDashOrTwo(String words) {
        assertThat(parse(words + " bench").nPes).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-cp lib Main",
                "-classpath lib Main",
                "-jar app.jar",
                "-p lib -m app/Main",
                "--module-path=lib --module=app",
                "Program.java",
                "bench"
            })
    void optionsEndAtTheProgram(String program) {
        Options options = parse("-np 2 " + program + " -np 9 --help -- @file");

        assertThat(options.nPes).isEqualTo(2);
        assertThat(options.help).isFalse();
        assertThat(options.words).endsWith("-np", "9", "--help", "--", "@file");
    }

    @Test
    void valuesArriveAsTyped() {
        Options options = ArgumentParser.parse(List.of(
                "-J-Da=\"b, c\"",
                "-J",
                "-Xmx1g",
                "-J-version",
                "-J--help",
                "-x",
                "A=b=c,d",
                "--launch-agent",
                "-p 22",
                "-oversubscribe",
                "--allow-run-as-root",
                "X.java"));

        assertThat(options.jvmOptions).containsExactly("-Da=\"b, c\"", "-Xmx1g", "-version", "--help");
        assertThat(options.exports).containsExactly("A=b=c,d");
        assertThat(options.launchAgent).isEqualTo("-p 22");
    }

    @Test
    void flagsBecomeSettingsThatBeatAllElse() {
        Settings settings = launch("--heap 2m -J-Djshmem.heap.size=3m --check --stats --debug-port 5005 bench")
                .settings();

        assertThat(settings.describe(Setting.HEAP_SIZE)).isEqualTo("heap.size=2m (the command line)");
        assertThat(List.of(Setting.CHECK, Setting.STATS)).allMatch(settings::flag);
        assertThat(List.of(Setting.UDP_TIMEOUT, Setting.CONTROL_TIMEOUT))
                .allMatch(limit -> settings.duration(limit).toDays() == 7);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mca btl self bench             | the option --mca is not supported
            -nolocal bench                   | the option -nolocal is not supported
            -Xmx1g bench                     | write -J-Xmx1g
            -np                              | -np needs a value
            -np two bench                    | 'two'
            -np 2                            | name a program
            --heap 1,5G bench                | heap.size is '1,5G'
            --transport rdma bench           | auto, shm, net, tcp, udp or fabric
            -J-Djshmem.haep.size=1m bench    | did you mean heap.size
            -JXmx1g bench                    | -JXmx1g
            -x UNSET bench                   | -x UNSET
            --timeout 0 bench                | --timeout
            --bind-to numa bench             | --bind-to numa
            -np 2 --debug-port 65535 bench   | from 1 to 65534
            -H a -f hosts bench              | not with both
            -H a,b --transport shm -cp . X   | cannot connect 2 hosts
            --wdir /no/such -cp . X          | no directory /no/such
            bnech                            | 'bnech' is not a program
            Missing.java                     | no source file Missing.java
            -jar missing.jar                 | no jar file missing.jar
            -p /no/such -m app/Main          | no module 'app'
            -m java.base                     | write -m java.base/CLASS
            """)
    void aWrongCommandLineIsRefusedByName(String line, String message) {
        assertThatThrownBy(() -> launch(line).run())
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining(message);
    }

    @Test
    void jvmOptionsAreReadAsPeopleSaveThem() throws IOException {
        Files.writeString(
                home.resolve("jvm.options"), "\uFEFF# note\r\n -Xss1m -Da=b c # why\r\n\r\n--add-modules jdk.net");

        assertThat(new Installation(home, home, home).jvmOptions())
                .containsExactly("-Xss1m", "-Da=b c", "--add-modules=jdk.net");
    }

    @Test
    void infoWarnsOfSmallSharedMemoryAndSocketBuffers() throws IOException {
        Files.writeString(home.resolve("rmem_max"), "212992\n");
        Files.writeString(home.resolve("wmem_max"), "4194304\n");
        Settings settings = launch("--heap 64m info").settings();

        assertThat(InfoCommand.warnings(settings, 2, 64 << 20, home))
                .satisfiesExactly(
                        memory -> assertThat(memory).contains("64 MiB free", "2 cores"),
                        buffer -> assertThat(buffer).contains("sysctl -w net.core.rmem_max=4194304"));
        assertThat(InfoCommand.warnings(settings, 2, 128 << 20, home.resolve("none")))
                .isEmpty();
    }

    @Test
    void theManualListsEveryOption() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("project.root"), "docs", "launcher.md"));

        assertThat(Stream.of(LaunchOption.values()).flatMap(option -> option.names.stream()))
                .allSatisfy(name -> assertThat(manual).containsPattern("`" + name + "[` <]"));
    }
}
