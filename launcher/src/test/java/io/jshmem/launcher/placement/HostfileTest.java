package io.jshmem.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostfileTest {
    @TempDir
    Path folder;

    private static List<String> place(Path file) {
        return new Placement(null, null, "slot").place(Hostfile.read(file));
    }

    private List<String> place(String text) throws IOException {
        return place(Files.writeString(folder.resolve("hosts"), text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a slots=2\nb slots=1\n",
                "a\na\nb",
                "a\nb\nA\n",
                "a:2\nb:1\n",
                "a : 2\nb: 1\n",
                "a slots=2 max_slots=4\nb max-slots=1\n",
                "\uFEFF# rack 1\r\n\r\n  a\tSLOTS = 2 # fast\r\nb#slow\r\n",
                "a:2 ifhn=10.0.0.1 binding=user:0,1\nb port=2222 sockets=2\n",
                "a\u00a0slots=2\rb\r"
            })
    void everyFormGivesTheCleanFilesPlacement(String text) throws IOException {
        assertThat(place(text)).containsExactly("a", "a", "b");
    }

    @Test
    void keepsUsersAndAddresses() throws IOException {
        assertThat(place("me@a:1\nb user=you\n10.0.0.1:1\nfd00::2\n[fd00::3]:2"))
                .containsExactly("me@a", "you@b", "10.0.0.1", "fd00::2", "fd00::3", "fd00::3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b slots=two",
                "b slots=-1",
                "b slots=",
                "b:",
                "b:99999999999",
                "b 2",
                "b:2 slots=2",
                "b slots=3 max_slots=2",
                "b,c",
                "b;slots=2",
                "My cluster hosts",
                "-b",
                "b user=-x",
                "b port=x",
                "b port=0",
                "b ifhn=",
                "b =2",
                "n[1-4]",
                "slots=2"
            })
    void aBadLineIsRefusedWithFileAndLine(String line) {
        assertThatThrownBy(() -> place("a\r\n" + line)).hasMessageStartingWith(folder.resolve("hosts") + ":2: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a:2222", "me@a : 2222", "[fd00::3]:2222", "10.0.0.1:2222 user=me"})
    void aPortAfterAColonIsNotTakenForSlots(String line) throws IOException {
        assertThatThrownBy(() -> place(line)).hasMessageContainingAll("port=2222", "slots=2222");
        assertThatThrownBy(() -> Hostfile.parseList(line)).hasMessageContaining("port=2222");
        assertThat(place("a slots=2222\nb:1024")).hasSize(3246);
    }

    @Test
    void aFileThatCannotBeUsedIsRefusedWithTheCause() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide"), "a\n", StandardCharsets.UTF_16);

        assertThatThrownBy(() -> place(wide)).hasMessageContaining("save the file as UTF-8");
        assertThatThrownBy(() -> place("# nothing\n")).hasMessageContaining("names no host");
        assertThatThrownBy(() -> place("a\n".repeat(600_000))).hasMessageContaining("1 MiB");
        assertThatThrownBy(() -> place(folder.resolve("none"))).hasMessageContaining("there is no hostfile");
    }

    @Test
    void aHostHasOnePortAndOneAddress() throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), "a port=2222\nme@A ifhn=10.0.0.1\nb");

        assertThat(Hostfile.read(file).access("me@a")).isEqualTo(new HostList.Access(2222, "10.0.0.1"));
        assertThat(Hostfile.read(file).access("b")).isEqualTo(HostList.Access.DEFAULT);
        assertThatThrownBy(() -> place("a port=1\na port=2")).hasMessageContaining("another port");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,b,a,b             | slot | 4 | a a b b
            a,b,a,b             | seq  | 4 | a b a b
            a:2,b,c:0,A         | seq  | 6 | a a b a a a
            a max_slots=1,b     | seq  | 4 | a b b b
            """)
    void seqFollowsTheList(String list, String policy, int nPes, String expected) {
        assertThat(new Placement(nPes, null, policy).place(Hostfile.parseList(list)))
                .containsExactly(expected.split(" "));
    }

    @Test
    void theSampleIsRead() {
        assertThat(place(Path.of(System.getProperty("project.root"), "conf", "hostfile.sample")))
                .hasSize(14);
    }
}
