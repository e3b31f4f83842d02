package io.jshmem.runtime.settings;

import io.jshmem.ShmemException;
import io.jshmem.spi.ByteSizes;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * The checked value of every {@link Setting}. Later sources win: default, file, environment, system property, code.
 *
 * @param values an entry for each setting
 */
public record Settings(Map<Setting, Value> values) {
    /** Set in a PE that jshmem launched. Its launcher has already printed the warnings, once for the whole job. */
    public static final String LAUNCH_INFO_PROPERTY = "jshmemrun.launch.info";

    private static final String CODE = "ShmemConfig";

    private static final int MAX_SHOWN = 200;

    /** A value, and a description of its source for messages. */
    public record Value(String text, String source) {}

    public Settings {
        values = Map.copyOf(values);
    }

    /** Reads this process's sources, with {@code overrides} by key on top. */
    public static Settings load(Map<String, String> overrides) {
        return load(System.getenv(), System.getProperties(), overrides, CODE, Path.of(""));
    }

    /**
     * Reads the given sources, as a process in {@code directory} would.
     *
     * @throws ShmemException naming the source of a bad value, or the nearest name to an unknown one
     */
    public static Settings load(
            Map<String, String> environment,
            Properties properties,
            Map<String, String> overrides,
            String origin,
            Path directory) {
        Map<Setting, Value> given = new EnumMap<>(Setting.class);
        readEnvironment(environment, given, !properties.containsKey(LAUNCH_INFO_PROPERTY));
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith("jshmem.")) {
                given.put(named(name, "-D" + name), new Value(properties.getProperty(name), "-D" + name));
            }
        }
        for (Map.Entry<String, String> entry : overrides.entrySet()) {
            given.put(named(entry.getKey(), origin), new Value(entry.getValue(), origin));
        }

        Map<Setting, Value> values = new EnumMap<>(Setting.class);
        Value file = given.get(Setting.CONFIG);
        if (file != null && !file.text().isBlank()) {
            readFile(Path.of(checked(Setting.CONFIG, file, directory).text()), values);
        }
        values.putAll(given);
        for (Setting setting : Setting.values()) {
            values.put(setting, checked(setting, values.getOrDefault(setting, new Value("", "")), directory));
        }
        return new Settings(values);
    }

    private static Value checked(Setting setting, Value value, Path directory) {
        String text = value.text().strip();
        if (text.isEmpty()) {
            return new Value(setting.defaultValue(), "default");
        }
        SettingType kind = setting.kind;
        String start = setting.key() + " is '" + (setting == Setting.SECRET ? "(hidden)" : printable(text)) + "' (from "
                + value.source() + "), ";
        if (!kind.accepts(text)) {
            throw new ShmemException(start + "but must be " + kind.expected
                    + (text.length() > kind.longest() ? ", of at most " + kind.longest() + " characters" : ""));
        }
        try {
            return new Value(kind == SettingType.PATH ? directory.resolve(text).toString() : text, value.source());
        } catch (InvalidPathException e) {
            throw new ShmemException(start + "which this locale cannot encode; set LC_ALL=C.UTF-8, or use ASCII", e);
        }
    }

    /** Returns a text that fits one line of a message. */
    private static String printable(String text) {
        StringBuilder shown = new StringBuilder();
        for (int i = 0; i < Math.min(text.length(), MAX_SHOWN); i++) {
            shown.append(Character.isISOControl(text.charAt(i)) ? '?' : text.charAt(i));
        }
        return text.length() > MAX_SHOWN ? shown + "..." : shown.toString();
    }

    /** An empty variable does not hide another name of the same setting. */
    private static void addVariable(Map<Setting, Value> into, Setting setting, Value value) {
        if (!value.text().isBlank() || !into.containsKey(setting)) {
            into.put(setting, value);
        }
    }

    private static void readEnvironment(Map<String, String> environment, Map<Setting, Value> into, boolean warn) {
        for (String name : List.of("SMA_SYMMETRIC_SIZE", "SHMEM_SYMMETRIC_SIZE")) {
            String text = environment.get(name);
            if (text != null) {
                addVariable(into, Setting.HEAP_SIZE, new Value(text, name));
            }
        }
        for (Map.Entry<String, String> entry : environment.entrySet()) {
            String name = entry.getKey();
            if (!name.startsWith("JSHMEM_")) {
                continue;
            }
            try {
                addVariable(into, named(name, "the environment"), new Value(entry.getValue(), name));
            } catch (ShmemException unknown) {
                // Only a warning: users' own scripts may have variables such as JSHMEM_HOME.
                if (warn) {
                    System.getLogger("io.jshmem").log(System.Logger.Level.WARNING, unknown.getMessage());
                }
            }
        }
    }

    private static void readFile(Path file, Map<Setting, Value> into) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(ConfigFiles.read(file, "settings file")));
        } catch (IOException | IllegalArgumentException e) {
            throw new ShmemException("cannot read the settings file " + file + " as a properties file: " + e, e);
        }
        for (String name : properties.stringPropertyNames()) {
            ConfigFiles.requireUtf8(name + properties.getProperty(name), file.toString());
            into.put(named(name, file.toString()), new Value(properties.getProperty(name), file.toString()));
        }
    }

    /** Finds a setting by its key, property or variable name. */
    private static Setting named(String name, String source) {
        String key = name.toLowerCase(Locale.ROOT).replace('_', '.');
        key = key.startsWith("jshmem.") ? key.substring("jshmem.".length()) : key;
        for (Setting setting : Setting.values()) {
            if (setting.key().equals(key)) {
                return setting;
            }
        }
        Setting nearest = SpellingSuggester.nearest(printable(key));
        throw new ShmemException("unknown setting '" + printable(name) + "' in " + source + "; did you mean "
                + (name.startsWith("JSHMEM_") ? nearest.variable() : nearest.key()) + "?");
    }

    public Value value(Setting setting) {
        return Objects.requireNonNull(values.get(setting));
    }

    public boolean isFromCode(Setting setting) {
        return value(setting).source().equals(CODE);
    }

    public boolean isSet(Setting setting) {
        return !text(setting).isEmpty();
    }

    public String text(Setting setting) {
        return value(setting).text();
    }

    public boolean is(Setting setting, String word) {
        return text(setting).equalsIgnoreCase(word);
    }

    public boolean flag(Setting setting) {
        return List.of("true", "yes", "on", "1").contains(text(setting).toLowerCase(Locale.ROOT));
    }

    public long number(Setting setting) {
        return Long.parseLong(text(setting));
    }

    public double fraction(Setting setting) {
        return Double.parseDouble(text(setting));
    }

    public long bytes(Setting setting) {
        return ByteSizes.parse(text(setting));
    }

    public Duration duration(Setting setting) {
        return Duration.ofMillis((long) Math.ceil(Double.parseDouble(text(setting)) * 1000));
    }

    public boolean usesFabric() {
        return is(Setting.TRANSPORT, "fabric");
    }

    /** Returns whether the network is to be used even between the PEs of one host, given whether the job has no other host. */
    public boolean isNetworkOnly(boolean oneHost) {
        return usesFabric()
                ? oneHost && !isSet(Setting.SHM_GROUPS)
                : !is(Setting.TRANSPORT, "auto") && !is(Setting.TRANSPORT, "shm");
    }

    /**
     * Returns a group number for each PE. The settings allow PEs with equal numbers to share memory.
     *
     * @throws ShmemException if {@code shm.groups} is for a job of another size
     */
    public int[] groups(int nPes, boolean oneHost) {
        int[] groups = new int[nPes];
        if (isNetworkOnly(oneHost)) {
            Arrays.setAll(groups, pe -> pe);
        } else if (isSet(Setting.SHM_GROUPS)) {
            long start = 0;
            for (String size : text(Setting.SHM_GROUPS).split(",")) {
                long end = start + Long.parseLong(size);
                Arrays.fill(groups, (int) Math.min(start, nPes), (int) Math.min(end, nPes), (int) start);
                start = end;
            }
            if (start != nPes) {
                throw new ShmemException(
                        describe(Setting.SHM_GROUPS) + " adds up to " + start + " PEs, but the job has " + nPes);
            }
        }
        return groups;
    }

    /** Returns the directory for heap files and Aeron's buffers. */
    public Path shmDirectory() {
        if (isSet(Setting.SHM_DIR)) {
            return Path.of(text(Setting.SHM_DIR));
        }
        Path usual = Path.of("/dev/shm");
        return Files.isWritable(usual) ? usual : Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** Describes a setting for a message: {@code heap.size=1g (SHMEM_SYMMETRIC_SIZE)}. */
    public String describe(Setting setting) {
        return setting.key() + "=" + printable(shown(setting)) + " ("
                + value(setting).source() + ")";
    }

    /** Returns a value as it may be printed. */
    public String shown(Setting setting) {
        return setting == Setting.SECRET && isSet(setting) ? "(hidden)" : text(setting);
    }

    @Override
    public String toString() {
        return Stream.of(Setting.values())
                .filter(this::isSet)
                .map(this::describe)
                .toList()
                .toString();
    }
}
