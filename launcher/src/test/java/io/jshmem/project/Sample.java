package io.jshmem.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A fenced block of a Markdown page. The words after its language say what the tests do with it.
 *
 * @param line where it starts
 * @param words the language, then {@code run}, {@code run slow}, {@code output}, {@code file=NAME} or {@code fragment}
 * @param text what is between the fences
 */
record Sample(long line, List<String> words, String text) {
    private static final Pattern FENCED =
            Pattern.compile("^ *```([^\\n]*)\\n(.*?)^ *```$", Pattern.MULTILINE | Pattern.DOTALL);

    static List<Sample> of(Path page) throws IOException {
        String markdown = Files.readString(page);
        return FENCED.matcher(markdown)
                .results()
                .map(block -> new Sample(
                        markdown.substring(0, block.start()).lines().count() + 1,
                        List.of(block.group(1).split(" +")),
                        block.group(2).stripTrailing().stripIndent() + "\n"))
                .toList();
    }

    boolean has(String word) {
        return words.contains(word);
    }

    Optional<String> file() {
        return words.stream()
                .filter(word -> word.startsWith("file="))
                .map(word -> word.substring("file=".length()))
                .findFirst();
    }

    /** Returns a pattern for each line of an output block, in which three points stand for any text. */
    List<Pattern> expectedLines() {
        return text.lines()
                .map(line -> Stream.of(line.strip().split("\\.\\.\\.", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining(".*")))
                .map(Pattern::compile)
                .toList();
    }
}
