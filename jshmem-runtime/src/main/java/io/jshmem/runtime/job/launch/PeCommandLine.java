package io.jshmem.runtime.job.launch;

import io.jshmem.ShmemException;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How every PE's JVM is started, on whatever host.
 *
 * @param classPath its entries; {@link #PROGRAM_JAR} stands for {@code programJar}
 * @param programJar a compiled source program, which each host stores while the job runs; otherwise empty
 * @param mainClass its name, or {@code --module=} and a module
 * @param environment what is added to the environment of the process that starts the PEs
 * @param directory the PEs' working directory
 * @param cpusEach the CPUs that a scheduler has given each PE, or 0
 * @param debugPort PE 0's debugger port, or 0 for none
 * @param interactive whether PE 0 writes to a user, so that its prompts and progress bars must not wait for a line end
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record PeCommandLine(
        JvmOptions jvm,
        List<String> classPath,
        byte[] programJar,
        String mainClass,
        List<String> args,
        Map<String, String> environment,
        String directory,
        CpuBinding binding,
        int cpusEach,
        int debugPort,
        boolean interactive) {
    public static final String PROGRAM_JAR = "<program>";

    /** Starts the default JVM option that holds the module path, if the program has one. */
    public static final String MODULE_PATH = "--module-path=";

    public List<String> modulePath() {
        return jvm.defaults().stream().flatMap(PeCommandLine::modulePathIn).toList();
    }

    private static Stream<String> modulePathIn(String option) {
        return option.startsWith(MODULE_PATH)
                ? Stream.of(option.substring(MODULE_PATH.length()).split(File.pathSeparator))
                : Stream.empty();
    }

    /** Returns the entries of the class path and the module path. */
    public List<String> codePaths() {
        return Stream.concat(classPath.stream(), modulePath().stream()).toList();
    }

    /** Throws unless PEs that this process starts get every character of their arguments and variables. */
    public void requireEncodable() {
        String pesLocale = environment.getOrDefault("LC_ALL", "");
        Charset charset = pesLocale.equals("C") || pesLocale.equals("POSIX")
                ? StandardCharsets.US_ASCII
                : Charset.forName(System.getProperty("sun.jnu.encoding"), Charset.defaultCharset());
        List<String> words = new ArrayList<>(args);
        words.add(mainClass);
        words.add(directory);
        words.addAll(jvm.chosen());
        words.addAll(codePaths());
        // A variable's value may be a secret.
        environment.forEach((name, value) -> requireEncodable(value, "the variable " + name, charset));
        words.forEach(word -> requireEncodable(word, "'" + word + "'", charset));
    }

    private static void requireEncodable(String text, String name, Charset charset) {
        // The JVM has put a replacement character for each byte that it could not decode.
        if (text.indexOf('\uFFFD') >= 0 || !charset.newEncoder().canEncode(text)) {
            throw new ShmemException("the locale's encoding is " + charset + ", in which " + name
                    + " would not reach the PEs whole; "
                    + (charset.equals(StandardCharsets.UTF_8)
                            ? "convert it to UTF-8"
                            : "set LC_ALL=C.UTF-8, or use ASCII"));
        }
    }

    /** Returns this command for a host that has options and CPUs of its own. */
    public PeCommandLine with(JvmOptions hostsOptions, int hostsCpusEach) {
        return new PeCommandLine(
                hostsOptions,
                classPath,
                programJar,
                mainClass,
                args,
                environment,
                directory,
                binding,
                hostsCpusEach,
                debugPort,
                interactive);
    }

    /** Returns this command for a host on which the launcher's files have other paths. */
    public PeCommandLine withPaths(UnaryOperator<String> rename) {
        String config = "-D" + Setting.CONFIG.property() + "=";
        List<String> defaults = new ArrayList<>(jvm.defaults());
        defaults.replaceAll(option ->
                option.startsWith(config) ? config + rename.apply(option.substring(config.length())) : option);
        defaults.replaceAll(option -> option.startsWith(MODULE_PATH)
                ? modulePathIn(option).map(rename).collect(Collectors.joining(File.pathSeparator, MODULE_PATH, ""))
                : option);
        Map<String, String> variables = new HashMap<>(environment);
        variables.computeIfPresent(Setting.CONFIG.variable(), (_, file) -> rename.apply(file));
        return new PeCommandLine(
                new JvmOptions(defaults, jvm.chosen()),
                classPath.stream().map(rename).toList(),
                programJar,
                mainClass,
                args,
                variables,
                rename.apply(directory),
                binding,
                cpusEach,
                debugPort,
                interactive);
    }

    /** Returns the whole environment of a PE that this process starts. */
    public Map<String, String> environmentHere() {
        Map<String, String> all = new HashMap<>(System.getenv());
        all.putAll(environment);
        return all;
    }

    /** Returns every option that such a PE's JVM sees. */
    public List<String> optionsHere() {
        return jvm.effective(environmentHere(), Path.of(directory));
    }

    /** Returns the settings that such a PE sees, or throws what its init would throw. */
    public Settings settingsHere() {
        return jvm.settings(environmentHere(), Path.of(directory), Map.of(), "");
    }

    /** Returns this command as a file for {@code java @FILE}, without what depends on a PE's number or its share of a host. */
    public String asArgumentFile() {
        if (programJar.length > 0) {
            throw new ShmemException(
                    "--print-options needs a compiled program; give it as -cp PATH Main or -jar app.jar");
        }
        List<String> words = new ArrayList<>(JitInliningOptions.OPTIONS);
        words.addAll(jvm.commandLine(environmentHere(), Path.of(directory)));
        if (words.stream().anyMatch(word -> word.startsWith("@"))) {
            throw new ShmemException("one @file cannot name another; give the options of -J@FILE one by one");
        }
        words.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), mainClass));
        words.addAll(args);
        return words.stream().map(PeCommandLine::quoted).collect(Collectors.joining("\n", "", "\n"));
    }

    private static String quoted(String word) {
        return '"'
                + word.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
