package io.jshmem.launcher.remote;

import java.util.List;

/** A way to run a command on another host. */
public interface RemoteStarter {
    /** Returns the starting program's name, for messages. */
    String program();

    /** Returns the process that runs {@code words} on a host, as they are. */
    ProcessBuilder on(String login, List<String> words);

    /** Returns whether the command can read the starting program's standard input. */
    default boolean passesInput() {
        return true;
    }

    /** Returns whether the PEs of the launcher's own host must be started this way too. */
    default boolean startsHere() {
        return false;
    }

    /** Returns whether this is likely the launcher's own host, on which the command would be refused. */
    default boolean mayRefuseAsOwnHost(String login) {
        return false;
    }

    /** Returns the CPUs that the scheduler has given each PE of a host, or 0. */
    default int cpusEach(String login) {
        return 0;
    }

    /** Quotes arguments for a command that passes them to a shell. */
    static List<String> quoted(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[\\w./=:@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .toList();
    }
}
