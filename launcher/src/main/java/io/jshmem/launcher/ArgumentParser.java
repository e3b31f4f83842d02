package io.jshmem.launcher;

import io.jshmem.ShmemException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Parses a command line by the conventions of mpirun and java: an option has one dash or two, and options end at the
 * program.
 */
final class ArgumentParser {
    private ArgumentParser() {}

    static Options parse(List<String> args) {
        Options options = new Options();
        Deque<String> rest = new ArrayDeque<>(args);
        while (!options.hasProgram() && !rest.isEmpty() && rest.getFirst().startsWith("-")) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                break;
            }
            String[] parts = split(word);
            LaunchOption option = find(parts[0]);
            String value = parts.length == 2 ? parts[1] : option.label.isEmpty() ? "true" : rest.pollFirst();
            if (value == null) {
                throw new ShmemException(word + " needs a value; see jshmemrun --help");
            }
            options.set(option, value);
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

    private static LaunchOption find(String typed) {
        String bare = typed.substring(typed.startsWith("--") ? 2 : 1);
        for (LaunchOption option : LaunchOption.values()) {
            if (option.names.contains("-" + bare) || option.names.contains("--" + bare)) {
                return option;
            }
        }
        if (bare.equals("classpath")) {
            return LaunchOption.CLASS_PATH;
        }
        String fix = typed.matches("-(D|X|ea|-add-|-enable-).*")
                ? "for an option of the PEs' JVM, write -J" + typed
                : "see jshmemrun --help";
        throw new ShmemException("the option " + typed + " is not supported; " + fix);
    }
}
