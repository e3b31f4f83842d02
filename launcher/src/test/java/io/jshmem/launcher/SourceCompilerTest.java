package io.jshmem.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceCompilerTest {
    @TempDir
    Path directory;

    private byte[] compile(String text, Charset charset) throws IOException {
        Path source = Files.writeString(
                directory.resolve("A.java"), "void main() { IO.println(\"" + text + "\"); }", charset);
        return new SourceCompiler(source, List.of(), List.of()).compile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "UTF-16"})
    void anotherEncodingIsRefused(String charset) {
        assertThatThrownBy(() -> compile("é", Charset.forName(charset))).hasMessageContainingAll("A.java", "as UTF-8");
    }

    @Test
    void aProgramMayContainTheReplacementCharacter() throws IOException {
        assertThat(compile("\uFFFD", UTF_8)).isNotEmpty();
    }
}
