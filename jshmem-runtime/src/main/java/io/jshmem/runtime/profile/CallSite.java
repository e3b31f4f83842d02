package io.jshmem.runtime.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.Shmem;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Describes where a program called the library, as text of a fixed size that PEs can exchange. */
public final class CallSite {
    public static final int BYTES = 256;

    /** The method of {@link Shmem} that finalizes. A test checks this name and the package names against the classes. */
    public static final String FINALIZE_METHOD = "finalizeNow";

    private static final List<String> LIBRARY_PACKAGES =
            List.of("runtime.", "spi.", "layout.", "exchange.", "scatter.", "aggregate.", "array.", "fabric.");
    private static final String ROOT = "io.jshmem.";
    private static final StackWalker WALKER = StackWalker.getInstance();

    private CallSite() {}

    /** Returns text such as {@code Shmem.barrierAll at Ring.main(Ring.java:12)}. */
    public static String here() {
        return WALKER.walk(CallSite::describe);
    }

    public static boolean isLibrary(String className) {
        if (!className.startsWith(ROOT)) {
            return false;
        }
        return className.indexOf('.', ROOT.length()) < 0
                || LIBRARY_PACKAGES.stream().anyMatch(name -> className.startsWith(name, ROOT.length()));
    }

    public static boolean isJdk(String className) {
        return className.startsWith("java.") || className.startsWith("jdk.") || className.startsWith("sun.");
    }

    private static String describe(Stream<StackWalker.StackFrame> stack) {
        StackWalker.StackFrame entry = null;
        boolean finalizing = false;
        for (Iterator<StackWalker.StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
            StackWalker.StackFrame frame = frames.next();
            String type = frame.getClassName();
            if (isLibrary(type)) {
                entry = frame;
                finalizing |= type.equals(Shmem.class.getName())
                        && frame.getMethodName().equals(FINALIZE_METHOD);
            } else if (entry != null && !isJdk(type)) {
                return (finalizing ? "finalize" : name(entry)) + " at " + name(frame) + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")";
            }
        }
        return finalizing ? "finalize" : "a background thread";
    }

    private static String name(StackWalker.StackFrame frame) {
        String type = frame.getClassName();
        return type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethodName();
    }

    public static byte[] encode(String text) {
        return Arrays.copyOf(text.getBytes(UTF_8), BYTES);
    }

    public static String decode(byte[] bytes) {
        return new String(bytes, UTF_8).replace("\0", "");
    }
}
