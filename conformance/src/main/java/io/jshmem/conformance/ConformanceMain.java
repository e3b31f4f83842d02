package io.jshmem.conformance;

import io.jshmem.Shmem;
import java.util.List;

/**
 * Runs the suite under any launcher: {@code ConformanceMain [--list | --threads N] [FILTER...]}. A filter is part of a
 * case's name; with a minus in front it leaves those cases out.
 */
public final class ConformanceMain {
    private ConformanceMain() {}

    /** Returns if every case passed, and throws otherwise. */
    public static void main(String[] args) {
        List<String> words = List.of(args);
        if (words.equals(List.of("--list"))) {
            Suite.all().forEach(listed -> IO.println(listed.name() + " " + String.join(" ", listed.routines())));
        } else if (args.length >= 2 && args[0].equals("--threads")) {
            List<Case> cases = Suite.select(words.subList(2, args.length));
            Shmem.runThreads(Integer.parseInt(args[1]), shmem -> Suite.run(shmem, cases, IO::println));
        } else {
            List<Case> cases = Suite.select(words);
            Shmem.run(shmem -> Suite.run(shmem, cases, IO::println));
        }
    }
}
