package io.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.RunningJob;
import io.jshmem.ShmemJob;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiMethod;
import japicmp.model.JApiSemanticVersionLevel;
import japicmp.model.JApiSuperclass;
import japicmp.model.StaticModifier;
import japicmp.output.OutputFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What was written for a release, or stored by it, still works. Each folder of {@code released} holds one's files. */
@Tag("system")
class ReleasesIT extends Workbench {
    private static final Path API = ROOT.resolve("launcher/target/lib/jshmem-api.jar");

    static List<Path> releases() throws IOException {
        try (Stream<Path> folders = Files.list(ROOT.resolve("launcher/src/test/resources/released"))) {
            return folders.sorted().toList();
        }
    }

    /** Returns the public types that code for the first jar can no longer use as it did. */
    private static List<String> broken(Path older, Path newer) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.getClassPathEntries()
                .addAll(List.of(System.getProperty("java.class.path").split(":")).stream()
                        .filter(entry -> entry.contains("agrona") || entry.contains("jspecify"))
                        .toList());
        // japicmp reports these two for changes to package-private superclasses and abstract methods, which no program
        // can use.
        for (JApiCompatibilityChangeType change : List.of(
                JApiCompatibilityChangeType.SUPERCLASS_REMOVED,
                JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_SUPERCLASS)) {
            options.addOverrideCompatibilityChange(new JarArchiveComparatorOptions.OverrideCompatibilityChange(
                    change, true, true, JApiSemanticVersionLevel.PATCH));
        }
        List<JApiClass> types = new JarArchiveComparator(options)
                .compare(new JApiCmpArchive(older.toFile(), "1"), new JApiCmpArchive(newer.toFile(), "2"));
        // It also reports a removed bound, although every call that compiled with the bound compiles without it.
        types.stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(ReleasesIT::isStaticWithoutBounds)
                .forEach(method -> method.getCompatibilityChanges()
                        .removeIf(change ->
                                change.getType() == JApiCompatibilityChangeType.CLASS_GENERIC_TEMPLATE_CHANGED));
        Options shown = Options.newDefault();
        shown.setAccessModifier(AccessModifier.PROTECTED);
        new OutputFilter(shown).filter(types);
        List<String> visible =
                types.stream().map(JApiClass::getFullyQualifiedName).toList();
        return types.stream()
                .filter(type ->
                        !type.isBinaryCompatible() || !type.isSourceCompatible() || lostPublicSuperclass(type, visible))
                .map(JApiClass::getFullyQualifiedName)
                // No program can name what is nested in a type that is not public.
                .filter(name -> visible.contains(name.replaceAll("\\$.*", "")))
                .filter(name -> !name.startsWith("io.jshmem.spi."))
                .toList();
    }

    /** Returns whether a static method has kept its type variables, and none of them has a bound now. */
    private static boolean isStaticWithoutBounds(JApiMethod method) {
        return method.getStaticModifier().getNewModifier().equals(Optional.of(StaticModifier.STATIC))
                && method.getGenericTemplates().stream()
                        .allMatch(variable -> variable.getOldTypeOptional().isPresent()
                                && variable.getNewTypeOptional().equals(Optional.of("java.lang.Object"))
                                && variable.getNewInterfaceTypes().isEmpty());
    }

    private static boolean lostPublicSuperclass(JApiClass type, List<String> visible) {
        JApiSuperclass superclass = type.getSuperclass();
        return superclass.getOldSuperclassName().filter(visible::contains).isPresent()
                && !superclass.getOldSuperclassName().equals(superclass.getNewSuperclassName());
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsClassesAndMethodsRemain(Path release) {
        assertThat(broken(release.resolve("api.jar"), API)).isEmpty();
    }

    @Test
    void aMissingClassOrMethodWouldShow() throws IOException {
        assertThat(broken(API, releases().getFirst().resolve("api.jar")))
                .contains("io.jshmem.Codec", "io.jshmem.Shmem");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsOptionsRemain(Path release) throws Exception {
        for (String line : Files.readAllLines(release.resolve("options.txt"))) {
            String[] parts = line.split(": ");
            String help = start(
                            (parts[0] + " --help").replace("jshmemrun", SCRIPT).split(" "))
                    .exits(0)
                    .out();

            assertThat(help.split("[\\s,=]+")).as(parts[0]).contains(parts[1].split(" "));
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsSettingsFileRunsAJob(Path release) throws Exception {
        environment.put("JSHMEM_CONFIG", release.resolve("jshmem.properties").toString());

        LauncherRun run = jshmemrun(
                        "-np", "2", ROOT.resolve("examples/Ring.java").toString())
                .exits(0);

        assertThat(run.lines()).containsExactlyInAnyOrder("PE 0 got 1", "PE 1 got 0");
        assertThat(run.err()).doesNotContainIgnoringCase("setting");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsResultFileOpensWhole(Path release) throws Exception {
        Path results = release.resolve("results.json");
        Path table = folder.resolve("rows.csv");

        jshmemrun("compare", "--csv", table.toString(), results.toString()).exits(0);

        long rows = Files.readAllLines(results).stream()
                .filter(line -> line.contains("\"routine\""))
                .count();
        assertThat(Files.readAllLines(table)).hasSize((int) rows + 1);
    }

    @ParameterizedTest
    @CsvSource({"-np 2, throw, 1", "--no-such-option, ring, 2", "-np 1 --timeout 0.5, idle, 124"})
    void theLaunchersExitStatusesKeepTheirNumbers(String options, String scenario, int status) throws Exception {
        scenario(options, scenario).exits(status);
    }

    @Test
    void aCancelledJobKeepsItsStatus() {
        try (RunningJob job = ShmemJob.of(1, Scenarios.class).args("idle").start()) {
            job.cancel();
            assertThat(job.await().status()).isEqualTo(130);
        }
    }
}
