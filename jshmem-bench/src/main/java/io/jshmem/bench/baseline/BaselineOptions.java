package io.jshmem.bench.baseline;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code --native}. Any of them turns it on. */
public final class BaselineOptions {
    @Option(
            names = "--native",
            description = "Also run the native baseline with a native OpenSHMEM, and print both side by side.")
    private boolean asked;

    @Option(names = "--oshcc", paramLabel = "PROGRAM", description = "The native compiler. Default: oshcc.")
    private @Nullable String compiler;

    @Option(names = "--oshrun", paramLabel = "PROGRAM", description = "The native launcher. Default: oshrun.")
    private @Nullable String launcher;

    @Option(
            names = "--oshcc-flags",
            paramLabel = "FLAGS",
            description = "More arguments for the compiler, split at spaces: --oshcc-flags='-O3 -g'.")
    private List<String> compilerFlags = new ArrayList<>();

    @Option(
            names = "--oshrun-flags",
            paramLabel = "FLAGS",
            description = "More arguments for the native launcher, split at spaces.")
    private List<String> launcherFlags = new ArrayList<>();

    @Option(names = "--native-json", paramLabel = "FILE", description = "Write the baseline's result file.")
    private @Nullable Path json;

    public boolean wanted() {
        return asked
                || compiler != null
                || launcher != null
                || json != null
                || !compilerFlags.isEmpty()
                || !launcherFlags.isEmpty();
    }

    public @Nullable Path json() {
        return json;
    }

    /** Throws {@link IllegalArgumentException}, with a message for the user, if a program that is needed is missing. */
    public void check() {
        if (wanted()) {
            checkProgram("--oshcc", compiler());
            checkProgram("--oshrun", launcher());
        }
    }

    String compiler() {
        return compiler == null ? "oshcc" : compiler;
    }

    String launcher() {
        return launcher == null ? "oshrun" : launcher;
    }

    List<String> compilerFlags() {
        return words(compilerFlags);
    }

    List<String> launcherFlags() {
        return words(launcherFlags);
    }

    private static List<String> words(List<String> values) {
        return values.stream()
                .flatMap(value -> Stream.of(value.split("\\s+")))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static void checkProgram(String option, String program) {
        Stream<Path> places = program.contains(File.separator)
                ? Stream.of(Path.of(program))
                : Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                        .map(directory -> Path.of(directory, program));
        if (places.noneMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file))) {
            throw new IllegalArgumentException(
                    "--native needs the program " + program + ", which was not found; name it with " + option
                            + ", or install an OpenSHMEM library (on Debian: openmpi-bin and libopenmpi-dev)");
        }
    }
}
