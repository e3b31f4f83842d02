package io.jshmem;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallersClassPathTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            file:/a%20b/c+d.jar                   | /a b/c+d.jar
            file:///a b/x.jar                     | /a b/x.jar
            file://localhost/a/x.jar              | /a/x.jar
            file:/builds/[1]/x.jar                | /builds/[1]/x.jar
            file:/100%/x.jar                      | /100%/x.jar
            file:lib/x.jar                        | lib/x.jar
            jar:file:/a/app.jar!/lib/x.jar!/      | /a/app.jar!/lib/x.jar
            """)
    @SuppressWarnings("deprecation") // Only the constructor makes a URL that is no URI, as older programs do.
    void everyFormOfAFileUrlGivesItsPath(String url, String path) throws IOException {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {new URL(url)})) {
            Class<?> program = Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (_, _, _) -> null)
                    .getClass();
            assertThat(CallersClassPath.with(program)).startsWith(Path.of(path).toAbsolutePath());
        }
    }

    @Test
    void aDirectoryOnTheModulePathGivesItsJarsAndItsExplodedModules(@TempDir Path modules) throws IOException {
        Path app = Files.createDirectory(modules.resolve("app"));
        Files.createFile(app.resolve("module-info.class"));
        Files.createDirectory(modules.resolve("notes"));
        assertThat(CallersClassPath.modulesAt(modules)).containsExactly(modules, modules.resolve("*"), app);
    }
}
