package io.jshmem.launcher;

import io.jshmem.ShmemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The launcher's options as typed, and the words that follow them. */
final class Options {
    @Nullable
    Integer nPes;

    @Nullable
    String classPath;

    @Nullable
    Path jar;

    @Nullable
    String modulePath;

    @Nullable
    String module;

    @Nullable
    String heap;

    @Nullable
    String transport;

    List<String> jvmOptions = new ArrayList<>();
    List<String> exports = new ArrayList<>();
    Path directory = Path.of("");
    boolean tagOutput;

    @Nullable
    String timeout;

    boolean check;
    boolean stats;

    @Nullable
    Path trace;

    @Nullable
    Integer debugPort;

    @Nullable
    Path hostfile;

    List<String> hosts = new ArrayList<>();

    @Nullable
    Integer perHost;

    String mapBy = "slot";
    String bindTo = "none";

    @Nullable
    String launchAgent;

    @Nullable
    String iface;

    @Nullable
    String controlIface;

    @Nullable
    String udpPorts;

    int controlPort;
    boolean dryRun;
    boolean printOptions;
    boolean help;
    boolean version;

    /** The program and its arguments; after {@code -jar} or {@code -m}, only the arguments. */
    List<String> words = List.of();

    /** Tells whether an option has named the program, so that all further words are its arguments. */
    boolean hasProgram() {
        return jar != null || module != null;
    }

    /** Returns the first word if it can be one of the launcher's own commands, or an empty string. */
    String command() {
        return hasProgram() || classPath != null || modulePath != null || words.isEmpty() ? "" : words.getFirst();
    }

    /** Returns the words after the first. */
    List<String> rest() {
        return words.subList(1, words.size());
    }

    /** Notes an option. The value of one that takes none is {@code true}, unless the user has written another. */
    void set(LaunchOption option, String value) {
        switch (option) {
            case N_PES -> nPes = number(option, value);
            case CLASS_PATH -> classPath = value;
            case JAR -> jar = Path.of(value);
            case MODULE_PATH -> modulePath = value;
            case MODULE -> module = value;
            case HEAP -> heap = value;
            case TRANSPORT -> transport = value;
            case JVM_OPTIONS -> jvmOptions.add(value);
            case EXPORTS -> exports.add(value);
            case DIRECTORY -> directory = Path.of(value);
            case TAG_OUTPUT -> tagOutput = flag(option, value);
            case TIMEOUT -> timeout = value;
            case CHECK -> check = flag(option, value);
            case STATS -> stats = flag(option, value);
            case TRACE -> trace = Path.of(value);
            case DEBUG_PORT -> debugPort = number(option, value);
            case HOSTFILE -> hostfile = Path.of(value);
            case HOSTS -> hosts.add(value);
            case PER_HOST -> perHost = number(option, value);
            case MAP_BY -> mapBy = value;
            case BIND_TO -> bindTo = value;
            case LAUNCH_AGENT -> launchAgent = value;
            case IFACE -> iface = value;
            case CONTROL_IFACE -> controlIface = value;
            case UDP_PORTS -> udpPorts = value;
            case CONTROL_PORT -> controlPort = number(option, value);
            case DRY_RUN -> dryRun = flag(option, value);
            case PRINT_OPTIONS -> printOptions = flag(option, value);
            case ALWAYS_ALLOWED -> flag(option, value);
            case HELP -> help = flag(option, value);
            case VERSION -> version = flag(option, value);
        }
    }

    private static int number(LaunchOption option, String value) {
        try {
            return Integer.parseInt(value);
        } catch (NumberFormatException e) {
            throw invalid(option, value, "a whole number");
        }
    }

    private static boolean flag(LaunchOption option, String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw invalid(option, value, "no value");
        }
        return Boolean.parseBoolean(value);
    }

    private static ShmemException invalid(LaunchOption option, String value, String expected) {
        return new ShmemException(
                option.names.getFirst() + " takes " + expected + ", not '" + value + "'; see jshmemrun --help");
    }
}
