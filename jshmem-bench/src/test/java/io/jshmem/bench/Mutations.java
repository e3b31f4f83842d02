package io.jshmem.bench;

import java.util.List;
import java.util.Random;

/** Damages a file's text at random, for the tests that its reader gives only its own errors. */
public final class Mutations {
    private static final List<String> PIECES = List.of(
            "\n",
            "\r",
            " ",
            ",",
            ";",
            ":",
            "\"",
            "'",
            "\\",
            "#",
            "=",
            "{",
            "}",
            "[",
            "]",
            "{}",
            "[]",
            "[[]]",
            "[null]",
            "null",
            "true",
            "0",
            "-1",
            "0.00",
            ".",
            "e",
            "inf",
            "nan",
            "1e308",
            "1e-320",
            "1e999",
            "99999999999999999999",
            "999999999999999999",
            "\0",
            "\u0130",
            "\u00a0",
            "\ud800",
            "$1",
            "%s",
            "\\E",
            "[0] ",
            "[1,0]<stdout>:");

    private Mutations() {}

    /** Returns a text with one to three changes. */
    public static String of(String text, Random random) {
        StringBuilder changed = new StringBuilder(text);
        for (int change = random.nextInt(3); change >= 0 && !changed.isEmpty(); change--) {
            int from = random.nextInt(changed.length());
            int to = Math.min(changed.length(), from + 1 + random.nextInt(random.nextBoolean() ? 4 : 80));
            String piece = PIECES.get(random.nextInt(PIECES.size()));
            switch (random.nextInt(8)) {
                case 0 -> changed.delete(from, to);
                case 1 -> changed.insert(from, piece);
                case 2 -> changed.insert(random.nextInt(changed.length()), changed.substring(from, to));
                case 3 -> changed.setLength(from);
                case 4 -> changed.insert(from, changed.substring(from, to).repeat(random.nextInt(300)));
                default -> replaceWord(changed, from, piece);
            }
        }
        return changed.toString();
    }

    private static void replaceWord(StringBuilder text, int at, String piece) {
        int from = at;
        int to = at;
        while (from > 0 && isInWord(text.charAt(from - 1))) {
            from--;
        }
        while (to < text.length() && isInWord(text.charAt(to))) {
            to++;
        }
        text.replace(from, to, piece);
    }

    private static boolean isInWord(char character) {
        return Character.isLetterOrDigit(character) || character == '.' || character == '_';
    }
}
