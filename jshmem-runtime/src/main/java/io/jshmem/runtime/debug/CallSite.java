package io.jshmem.runtime.debug;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Says where a program called the library, in text of a fixed size that PEs can pass to each other. */
final class CallSite {
    static final int BYTES = 256;

    private static final Pattern LIBRARY =
            Pattern.compile("io\\.jshmem\\.([A-Z]|runtime\\.|spi\\.|layout\\.|exchange\\.|scatter\\.|aggregate\\.).*");
    private static final Pattern JDK = Pattern.compile("(java|jdk|sun)\\..*");

    private CallSite() {}

    /** Returns text such as {@code Shmem.barrierAll at Ring.main(Ring.java:12)}. */
    static String of(StackTraceElement[] stack) {
        String entry = "the library";
        boolean finalizing = false;
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (LIBRARY.matcher(type).matches()) {
                finalizing |= frame.getMethodName().equals("finish");
                entry = finalizing
                        ? "finalize"
                        : type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethodName();
            } else if (!JDK.matcher(type).matches()) {
                return entry + " at " + type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethodName() + "("
                        + frame.getFileName() + ":" + frame.getLineNumber() + ")";
            }
        }
        return entry;
    }

    static byte[] encode(String text) {
        return Arrays.copyOf(text.getBytes(UTF_8), BYTES);
    }

    static String decode(byte[] bytes) {
        return new String(bytes, UTF_8).replace("\0", "");
    }
}
