package io.jshmem.runtime.job;

import io.jshmem.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts together the options of a PE's JVM. */
public final class JvmOptions {
    /** Agrona, and so the network transport, needs this. */
    public static final String OPENS = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";

    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");

    private JvmOptions() {}

    /**
     * Orders the options so that the user's beat the defaults, and settings beat both.
     *
     * @param environment the PEs' environment, from which a JVM takes further options
     */
    public static List<String> combine(
            List<String> defaults, List<String> chosen, Map<String, String> settings, Map<String, String> environment) {
        List<String> options = new ArrayList<>(defaults);
        // A JVM refuses to start with two collectors, where any other option is simply overridden.
        if (withImplied(chosen, environment).anyMatch(COLLECTOR.asPredicate())) {
            options.removeIf(COLLECTOR.asPredicate());
        }
        options.add(OPENS);
        options.addAll(chosen);
        Map<String, String> shown = new TreeMap<>(settings);
        // A launched job makes its own secret, and none may show in a process list.
        shown.keySet().removeIf(key -> key.matches("(?i)(jshmem[._])?secret"));
        shown.forEach(
                (key, value) -> options.add((key.startsWith("jshmem.") ? "-D" : "-Djshmem.") + key + "=" + value));
        return options;
    }

    /** Returns options, and the texts from which a JVM with this environment takes further ones. */
    static Stream<String> withImplied(List<String> options, Map<String, String> environment) {
        return Stream.concat(
                options.stream(),
                Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                        .map(name -> environment.getOrDefault(name, "")));
    }

    /** Returns the settings that a JVM would see with these options, or throws what its init would throw. */
    public static Settings settingsOf(
            List<String> options, Map<String, String> environment, Map<String, String> overrides, String origin) {
        Properties properties = new Properties();
        for (String option : options) {
            if (option.startsWith("-D")) {
                String[] parts = option.substring(2).split("=", 2);
                properties.setProperty(parts[0], parts.length > 1 ? parts[1] : "");
            }
        }
        return Settings.load(environment, properties, overrides, origin);
    }
}
