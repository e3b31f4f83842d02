package io.jshmem.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the commands and programs that the README, the manual and the examples show. {@link Sample} has the marks. */
class DocumentationIT {
    private static final Path ROOT = Path.of(System.getProperty("project.root"));

    /** The slow samples run whenever the system tests do. */
    private static final boolean WITH_SLOW =
            !System.getProperty("tests.excluded", "").contains("system");

    @TempDir
    private Path folder;

    static List<String> pages() throws IOException {
        List<Path> pages = new ArrayList<>();
        for (String place : List.of("", "docs", "examples")) {
            pages.addAll(files(place, ".md"));
        }
        return pages.stream().map(page -> ROOT.relativize(page).toString()).toList();
    }

    /** Goes through a page as a reader would, in a folder that looks like the checkout. */
    @Timeout(400)
    @ParameterizedTest
    @MethodSource("pages")
    void samplesDoWhatThePageSays(String page) throws Exception {
        for (String name : List.of("jshmemrun", "examples", "conf", "conformance")) {
            Files.createSymbolicLink(folder.resolve(name), ROOT.resolve(name));
        }
        Optional<String> output = Optional.of("");
        for (Sample sample : Sample.of(ROOT.resolve(page))) {
            String where = page + ":" + sample.line();
            if (sample.has("run")) {
                output = WITH_SLOW || !sample.has("slow") ? Optional.of(run(sample, where)) : Optional.empty();
            } else if (sample.has("output")) {
                output.ifPresent(printed -> sample.expectedLines()
                        .forEach(line -> assertThat(printed.lines().map(String::strip))
                                .as("%s expects %s", where, line)
                                .anyMatch(line.asMatchPredicate())));
            } else if (sample.file().isPresent()) {
                Path file = Files.writeString(folder.resolve(sample.file().get()), sample.text());
                if (sample.has("java")) {
                    compileAndTest(file, sample, where);
                }
            } else if (sample.has("java")) {
                assertThat(sample.words())
                        .as("%s is Java with no file=NAME", where)
                        .contains("fragment");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(String page) throws IOException {
        Path file = ROOT.resolve(page);
        Stream<String> links = Pattern.compile("]\\(([\\w./-]+)[)#]")
                .matcher(Files.readString(file))
                .results()
                .map(link -> link.group(1));
        assertThat(links.filter(link -> !Files.exists(file.resolveSibling(link))))
                .as("dead links of " + page)
                .isEmpty();
    }

    @Test
    void everyExampleIsRun() throws IOException {
        StringBuilder commands = new StringBuilder();
        for (String page : pages()) {
            Sample.of(ROOT.resolve(page)).stream()
                    .filter(sample -> sample.has("run"))
                    .forEach(sample -> commands.append(sample.text()));
        }
        assertThat(files("examples", ".java"))
                .isNotEmpty()
                .allSatisfy(example -> assertThat(commands).contains("examples/" + example.getFileName()));
    }

    private static List<Path> files(String place, String ending) throws IOException {
        try (Stream<Path> entries = Files.list(ROOT.resolve(place))) {
            return entries.filter(entry -> entry.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    private String run(Sample sample, String where) throws IOException, InterruptedException {
        Path log = folder.resolve(".output");
        Process shell = new ProcessBuilder("sh", "-ec", sample.text())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            shell.getOutputStream().close();
            int status = shell.waitFor();
            String printed = Files.readString(log);
            assertThat(status)
                    .as("the status of %s, which printed%n%s", where, printed)
                    .isZero();
            return printed;
        } finally {
            shell.descendants().forEach(ProcessHandle::destroy);
            shell.destroy();
        }
    }

    private void compileAndTest(Path file, Sample sample, String where) throws Exception {
        Path classes = Files.createTempDirectory(folder, ".classes");
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        messages,
                        messages,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-d",
                        classes.toString(),
                        file.toString());
        assertThat(status).as("%s compiles: %s", where, messages).isZero();
        if (!sample.text().contains("@Test")) {
            return;
        }
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            Class<?> tests = loader.loadClass(file.getFileName().toString().replace(".java", ""));
            Constructor<?> constructor = tests.getDeclaredConstructor();
            constructor.setAccessible(true);
            for (Method method : tests.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    method.setAccessible(true);
                    method.invoke(constructor.newInstance());
                }
            }
        }
    }
}
