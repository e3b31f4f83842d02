package io.jshmem.runtime.settings;

import java.util.Arrays;
import java.util.Comparator;

/** Finds the setting that a mistyped name most likely meant. */
final class SpellingSuggester {
    private SpellingSuggester() {}

    static Setting nearest(String key) {
        return Arrays.stream(Setting.values())
                .min(Comparator.comparingInt(setting -> distance(key, setting.key())))
                .orElseThrow();
    }

    /** Counts the edits between two names; leaving off a whole part, as in "heap" for "heap.size", counts as one. */
    private static int distance(String typed, String name) {
        if (name.startsWith(typed + ".") || name.endsWith("." + typed)) {
            return 1;
        }
        int[] row = new int[name.length() + 1];
        Arrays.setAll(row, column -> column);
        for (int i = 0; i < typed.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < name.length(); j++) {
                int replace = diagonal + (typed.charAt(i) == name.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[name.length()];
    }
}
