package io.jshmem.runtime.job.launch;

import io.jshmem.runtime.host.ProcFiles;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The options of a PE's JVM. The two lists are merged only on the PE's host, because a JVM also takes options from that
 * host's files and variables.
 *
 * @param defaults jshmem's options
 * @param chosen the user's options, which override the defaults
 */
public record JvmOptions(List<String> defaults, List<String> chosen) {
    /** Agrona, and so the network transport, needs this. */
    public static final String OPENS = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";

    /** The fabric transport needs this. */
    public static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

    /**
     * The serial and parallel collectors leave counted loops without safepoints. A collection would then stop the progress
     * thread for as long as such a loop runs.
     */
    private static final List<String> LOOP_SAFEPOINTS =
            List.of("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000");

    private static final Path HUGE_PAGE_MODES = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");
    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");
    private static final Pattern LOOP_OPTION = Pattern.compile("UseCountedLoopSafepoints|LoopStripMiningIter=");
    private static final String OPTIONS_FILE = "-XX:VMOptionsFile=";
    private static final String FLAGS_FILE = "-XX:Flags=";
    private static final int MAX_FILE_BYTES = 16 << 20;

    /** Returns the options that a PE needs only with some settings. */
    public static List<String> requiredBy(Settings settings) {
        return settings.usesFabric() ? List.of(NATIVE_ACCESS) : List.of();
    }

    /** Returns these options followed by system properties for the given settings, which override them. */
    public JvmOptions with(Map<String, String> settings) {
        List<String> options = new ArrayList<>(chosen);
        Map<String, String> shown = new TreeMap<>(settings);
        // A launched job generates its own secret, and no secret may appear in a process list.
        shown.keySet().removeIf(key -> key.matches("(?i)(jshmem[._])?secret"));
        shown.forEach(
                (key, value) -> options.add((key.startsWith("jshmem.") ? "-D" : "-Djshmem.") + key + "=" + value));
        return new JvmOptions(defaults, options);
    }

    /** Returns the options for the command line of a JVM with this environment and working directory. */
    List<String> commandLine(Map<String, String> environment, Path directory) {
        List<String> options = new ArrayList<>(defaults);
        // A JVM refuses to start with two collectors, where any other option is simply overridden.
        if (new JvmOptions(List.of(), chosen)
                .effective(environment, directory).stream().anyMatch(COLLECTOR.asMatchPredicate())) {
            options.removeIf(COLLECTOR.asMatchPredicate());
        }
        options.add(OPENS);
        List<String> seen = effective(environment, directory);

        // In the other modes the kernel gives huge pages unasked, or the JVM would warn that it has none.
        if (seen.stream().noneMatch(word -> word.contains("HugePages") || word.contains("LargePages"))
                && ProcFiles.lines(HUGE_PAGE_MODES).toString().contains("[madvise]")) {
            options.add("-XX:+UseTransparentHugePages");
        }
        if (seen.stream().noneMatch(LOOP_OPTION.asPredicate())) {
            options.addAll(LOOP_SAFEPOINTS);
        }

        options.addAll(chosen);
        return options;
    }

    /**
     * Returns every argument that such a JVM sees, in order, including those from variables and from files that can be
     * read here.
     */
    public List<String> effective(Map<String, String> environment, Path directory) {
        List<String> words = words(environment.getOrDefault("JAVA_TOOL_OPTIONS", ""));
        words.addAll(words(environment.getOrDefault("JDK_JAVA_OPTIONS", "")));
        words.addAll(defaults);
        words.addAll(chosen);
        words.addAll(words(environment.getOrDefault("_JAVA_OPTIONS", "")));
        return expand(
                expand(expand(words, "@", "", directory), OPTIONS_FILE, "", directory), FLAGS_FILE, "-XX:", directory);
    }

    /** Returns the settings that such a JVM would see, or throws what its init would throw. */
    public Settings settings(
            Map<String, String> environment, Path directory, Map<String, String> overrides, String origin) {
        Properties properties = new Properties();
        for (String option : effective(environment, directory)) {
            if (option.startsWith("-D")) {
                String[] parts = option.substring(2).split("=", 2);
                properties.setProperty(parts[0], parts.length > 1 ? parts[1] : "");
            }
        }
        return Settings.load(environment, properties, overrides, origin, directory);
    }

    /** Replaces each option that names a file with the arguments in that file, each with a prefix. */
    private static List<String> expand(List<String> words, String option, String prefix, Path directory) {
        List<String> expanded = new ArrayList<>();
        for (String word : words) {
            if (word.startsWith(option)) {
                for (String inside : words(read(directory, word.substring(option.length())))) {
                    expanded.add(prefix + inside);
                }
            } else {
                expanded.add(word);
            }
        }
        return expanded;
    }

    private static String read(Path directory, String name) {
        try {
            Path file = directory.resolve(name);
            return Files.isRegularFile(file) && Files.size(file) <= MAX_FILE_BYTES ? TextFiles.read(file) : "";
        } catch (IOException | InvalidPathException reportedByTheJvm) {
            return "";
        }
    }

    /** Splits at white space outside quotes, as the JVM does, and leaves out comments. */
    private static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        if (!text.isEmpty()) {
            Matcher word = Pattern.compile("#.*|(?:\"[^\"]*+\"|'[^']*+'|\\S)++").matcher(text);
            while (word.find()) {
                if (!word.group().startsWith("#")) {
                    words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
                }
            }
        }
        return words;
    }
}
