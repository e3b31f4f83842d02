package io.jshmem.launcher.placement;

/** Shortens a list that a message quotes, so that the cause is not lost behind thousands of hosts. */
final class Excerpt {
    private static final int MAX_CHARS = 200;

    private Excerpt() {}

    static String of(String text) {
        return text.length() <= MAX_CHARS ? text : text.substring(0, MAX_CHARS) + "...";
    }
}
