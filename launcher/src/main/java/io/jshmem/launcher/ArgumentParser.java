package io.jshmem.launcher;

import io.jshmem.ShmemException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Parses a command line by the conventions of mpirun and java: an option has one dash or two, and options end at the
 * program.
 */
final class ArgumentParser {
    private ArgumentParser() {}

    static Options parse(List<String> args) {
        Options options = new Options();
        CommandLine parser = new CommandLine(options)
                .setSeparator("=")
                .setExpandAtFiles(false)
                .setAllowOptionsAsOptionParameters(true)
                .setOverwrittenOptionsAllowed(true);
        Map<String, OptionSpec> known = parser.getCommandSpec().optionsMap();
        Deque<String> rest = new ArrayDeque<>(args);
        List<String> normalized = new ArrayList<>();
        while (!rest.isEmpty() && rest.getFirst().startsWith("-")) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                break;
            }
            String[] parts = split(word);
            String name = canonical(parts[0], known);
            if (parts.length == 1
                    && parser.getCommandSpec().findOption(name).arity().min() > 0) {
                if (rest.isEmpty()) {
                    throw new ShmemException(word + " needs a value; see jshmemrun --help");
                }
                parts = new String[] {name, rest.removeFirst()};
            }
            normalized.add(parts.length == 1 ? name : name + "=" + parts[1]);
            if (name.equals("-jar")) {
                break;
            }
        }
        try {
            parser.parseArgs(normalized.toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw new ShmemException(e.getMessage() + "; see jshmemrun --help", e);
        }
        options.words = List.copyOf(rest);
        return options;
    }

    /** Splits an option from a value in the same argument: {@code -J-Xmx1g}, {@code -n4} or {@code --heap=1g}. */
    private static String[] split(String word) {
        if (word.matches("(?s)-J.+|-[nN]\\d+")) {
            return new String[] {word.substring(0, 2), word.substring(2)};
        }
        return word.split("=", 2);
    }

    private static String canonical(String typed, Map<String, OptionSpec> known) {
        String bare = typed.replaceFirst("^--?", "");
        for (String name : List.of("-" + bare, "--" + bare, bare.equals("classpath") ? "-cp" : "")) {
            if (known.containsKey(name)) {
                return name;
            }
        }
        String fix = typed.matches("-(D|X|ea|-add-|-enable-).*")
                ? "for an option of the PEs' JVM, write -J" + typed
                : "see jshmemrun --help";
        throw new ShmemException("the option " + typed + " is not supported; " + fix);
    }
}
