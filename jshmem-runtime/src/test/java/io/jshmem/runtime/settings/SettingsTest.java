package io.jshmem.runtime.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.ShmemException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @TempDir
    Path folder;

    private static Settings fromEnvironment(Map<String, String> environment) {
        return Settings.load(environment, new Properties(), Map.of(), "code", Path.of(""));
    }

    private Settings fromFile(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("jshmem.properties"), text);
        return fromEnvironment(Map.of("JSHMEM_CONFIG", file.toString()));
    }

    @ParameterizedTest
    @CsvSource({
        "3.1M,3250586",
        ".5m,524288",
        "1GiB,1073741824",
        "3G,3221225472",
        "20kk,20480",
        "4096,4096",
        "512b,512",
        "1.5 MiB,1572864",
        "1e6,1000000",
        "2.5E-1k,256",
        "1t,1099511627776"
    })
    void readsAHeapSizeByTheSpecificationsRule(String text, long bytes) {
        assertThat(fromEnvironment(Map.of("SHMEM_SYMMETRIC_SIZE", text)).bytes(Setting.HEAP_SIZE))
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"abc", "-1", "1,5G", "NaN", "1d", "1e", "."})
    void refusesABadHeapSizeNamingTheVariable(String text) {
        assertThatThrownBy(() -> fromEnvironment(Map.of("SHMEM_SYMMETRIC_SIZE", text)))
                .isInstanceOf(ShmemException.class)
                .hasMessageContainingAll("SHMEM_SYMMETRIC_SIZE", "'" + text + "'");
    }

    @Test
    void anEmptyVariableDoesNotHideAnotherName() {
        Map<String, String> environment =
                Map.of("JSHMEM_HEAP_SIZE", "", "SHMEM_SYMMETRIC_SIZE", " ", "SMA_SYMMETRIC_SIZE", "3");
        assertThat(fromEnvironment(environment).bytes(Setting.HEAP_SIZE)).isEqualTo(3);
    }

    @Test
    void laterSourcesWin() throws IOException {
        Path file = Files.writeString(folder.resolve("f"), "udp.seed=1\nudp.timeout=1\nudp.mtu=1\nheap.size=1");
        Properties properties = new Properties();
        properties.putAll(Map.of("jshmem.udp.mtu", "3", "jshmem.heap.size", "3", "jshmem.config", file.toString()));
        Map<String, String> environment =
                Map.of("JSHMEM_UDP_TIMEOUT", "2", "JSHMEM_UDP_MTU", "2", "JSHMEM_HEAP_SIZE", "2");

        Settings settings = Settings.load(environment, properties, Map.of("heap.size", "4"), "code", Path.of(""));

        assertThat(List.of(Setting.UDP_SEED, Setting.UDP_TIMEOUT, Setting.UDP_MTU, Setting.HEAP_SIZE))
                .map(settings::describe)
                .containsExactly(
                        "udp.seed=1 (" + file + ")",
                        "udp.timeout=2 (JSHMEM_UDP_TIMEOUT)",
                        "udp.mtu=3 (-Djshmem.udp.mtu)",
                        "heap.size=4 (code)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFheap.size=2m\r\n",
                "# note\n\n\tHEAP.SIZE : 2M  ",
                "jshmem.heap.size 2m",
                "JSHMEM_HEAP_SIZE=2m"
            })
    void readsAFileAsPeopleSaveIt(String text) throws IOException {
        assertThat(fromFile(text).bytes(Setting.HEAP_SIZE)).isEqualTo(2 << 20);
    }

    @ParameterizedTest
    @CsvSource({"heap,heap.size", "trasnport,transport", "udp.port,udp.ports"})
    void namesTheNearestSettingToAnUnknownOne(String typed, String meant) {
        assertThatThrownBy(() -> fromFile(typed + "=1")).hasMessageContainingAll(typed, "did you mean " + meant + "?");
    }

    @Test
    void anotherEncodingIsRefusedExceptInAComment() throws IOException {
        Path file = folder.resolve("f");
        Map<String, String> environment = Map.of("JSHMEM_CONFIG", file.toString());

        Files.writeString(file, "# é\nheap.size=2m", ISO_8859_1);
        assertThat(fromEnvironment(environment).bytes(Setting.HEAP_SIZE)).isEqualTo(2 << 20);
        Files.writeString(file, "shm.dir=é", ISO_8859_1);
        assertThatThrownBy(() -> fromEnvironment(environment)).hasMessageContaining("save the file as UTF-8");
        Files.writeString(file, "# note\nheap.size=2m", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> fromEnvironment(environment)).hasMessageContaining("save the file as UTF-8");
    }

    @Test
    void neverShowsTheSecret() {
        Settings settings = fromEnvironment(Map.of("JSHMEM_SECRET", "do-not-show-this-text"));

        assertThat(settings.describe(Setting.SECRET) + settings).doesNotContain("do-not-show");
    }

    @Test
    void theSampleFileAndTheManualListEverySetting() throws IOException {
        Path root = Path.of(System.getProperty("project.root"));
        String sample = Files.readString(root.resolve("conf/jshmem.properties"));
        String manual = Files.readString(root.resolve("docs/settings.md"));
        for (Setting setting : Setting.values()) {
            assertThat(sample)
                    .contains("# " + setting.help() + "\n#" + setting.key() + "=" + setting.defaultValue() + "\n");
            String shownDefault = setting.defaultValue().isEmpty() ? "" : "`" + setting.defaultValue() + "`";
            assertThat(manual).contains("| `" + setting.key() + "` | " + shownDefault + " | " + setting.help() + " |");
        }
        assertThat(sample.lines().filter(line -> line.matches("#[a-z].*"))).hasSize(Setting.values().length);
        assertThat(fromFile(sample).values().values())
                .filteredOn(value -> !value.source().equals("default"))
                .hasSize(1);
    }
}
