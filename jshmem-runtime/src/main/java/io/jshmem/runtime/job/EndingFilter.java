package io.jshmem.runtime.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Tidies what JVMs print as a job ends, and passes all else on untouched. It hides the traces of PEs that only heard of
 * another's failure, and cuts a thread dump down to the program's own threads, on standard error.
 */
final class EndingFilter implements Output {
    private static final int NOBODY = -1;
    private static final Pattern ECHO =
            Pattern.compile("Exception in thread \".*\" io\\.jshmem\\.(JobAborted|GlobalExit)Exception");

    private enum Section {
        PROGRAM,
        ECHOED_TRACE,
        JVM_THREAD,
        PROGRAM_THREAD
    }

    private final Output output;
    private final Map<Integer, Section> outSections = new ConcurrentHashMap<>();
    private final Map<Integer, Section> errSections = new ConcurrentHashMap<>();
    private volatile boolean ending;
    private volatile boolean dumping;
    private volatile int culprit = NOBODY;

    EndingFilter(Output output) {
        this.output = output;
    }

    void blame(int pe) {
        culprit = pe;
    }

    void expectEchoes() {
        ending = true;
    }

    void expectDumps() {
        dumping = true;
    }

    @Override
    public void write(int pe, Stream stream, byte[] text) throws IOException {
        if (stream == Stream.OUT ? !dumping : !ending || pe == culprit) {
            output.write(pe, stream, text);
            return;
        }
        // ISO 8859-1 maps bytes to characters one to one, so any encoding passes through.
        for (String line : new String(text, ISO_8859_1).split("(?<=\n)")) {
            if (stream == Stream.OUT) {
                filterDump(pe, line);
            } else {
                filterEcho(pe, line);
            }
        }
    }

    private void filterEcho(int pe, String line) throws IOException {
        boolean continues = errSections.get(pe) == Section.ECHOED_TRACE
                && (line.startsWith("\t") || line.startsWith("Caused by: "));
        if (continues || ECHO.matcher(line).lookingAt()) {
            errSections.put(pe, Section.ECHOED_TRACE);
        } else {
            errSections.put(pe, Section.PROGRAM);
            output.write(pe, Stream.ERR, line.getBytes(ISO_8859_1));
        }
    }

    private void filterDump(int pe, String line) throws IOException {
        Section section = outSections.getOrDefault(pe, Section.PROGRAM);
        String shown = line;
        if (section == Section.PROGRAM && line.startsWith("Full thread dump ")) {
            section = Section.JVM_THREAD;
        } else if (section == Section.PROGRAM) {
            if (!line.matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\s*")) {
                output.write(pe, Stream.OUT, line.getBytes(ISO_8859_1));
            }
        } else if (line.matches("(?s)\".*\" #\\d+ \\[\\d+] prio=.*") && !line.startsWith("\"DestroyJavaVM\"")) {
            section = Section.PROGRAM_THREAD;
            shown = "PE " + pe + ", thread " + line.substring(0, line.lastIndexOf("\" #") + 1) + ":\n";
        } else if (line.startsWith("Found one Java-level deadlock")) {
            section = Section.PROGRAM_THREAD;
            shown = "PE " + pe + ": " + line;
        } else if (line.isBlank()) {
            section = Section.JVM_THREAD;
        }
        outSections.put(pe, section);
        if (section == Section.PROGRAM_THREAD) {
            output.write(pe, Stream.ERR, shown.getBytes(ISO_8859_1));
        }
    }
}
