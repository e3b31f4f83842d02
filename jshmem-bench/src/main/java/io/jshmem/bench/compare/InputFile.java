package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultCsvReader;
import io.jshmem.bench.result.ResultFileException;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.Results;
import io.jshmem.spi.TextFiles;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Detects the format of an input file from its content, and reads its runs without loading the whole file. */
final class InputFile {
    private static final int LIMIT_BYTES = 64 << 20;
    private static final int MAX_WARNINGS = 20;

    /** The characters within which a result file's opening brace or a CSV's header must stand. */
    private static final int LOOK_AHEAD = 1 << 16;

    private static final Pattern RESULT_START =
            Pattern.compile("\\{\\s*+\"format\"\\s*+:\\s*+1\\s*+,\\s*+\"implementation\"");

    /** Enforces the size limit, also on a pipe, and remembers the last character. */
    private static final class LimitedReader extends FilterReader {
        private final String name;
        private long count;
        int last = '\n';

        LimitedReader(String name, Reader in) {
            super(in);
            this.name = name;
        }

        @Override
        public int read(char[] chars, int offset, int length) throws IOException {
            int read = in.read(chars, offset, length);
            if (read > 0) {
                count += read;
                last = chars[offset + read - 1];
            }
            if (count > LIMIT_BYTES) {
                throw tooLarge(name);
            }
            return read;
        }
    }

    private final String name;
    private final Consumer<String> warnings;
    private int warned;
    private int found;

    private InputFile(String name, Consumer<String> warnings) {
        this.name = name;
        this.warnings = warnings;
    }

    static void read(Path file, Consumer<String> warnings, Consumer<Results> runs) throws IOException {
        String name = file.toString();
        try (Reader in = TextFiles.newReader(file)) {
            if (Files.size(file) > LIMIT_BYTES) {
                throw tooLarge(name);
            }
            read(name, in, warnings, runs);
        } catch (ResultFileException e) {
            throw e;
        } catch (IOException e) {
            throw new ResultFileException(name, "cannot be read: " + cause(e));
        }
    }

    static void read(String name, Reader in, Consumer<String> warnings, Consumer<Results> runs) throws IOException {
        LimitedReader limited = new LimitedReader(name, in);
        BufferedReader text = new BufferedReader(limited);
        String head = head(text);
        Optional<String> csvHeader =
                head.lines().filter(ResultCsvReader::isHeader).findFirst();
        if (head.stripLeading().startsWith("{")) {
            runs.accept(ResultJson.read(name, text));
        } else if (csvHeader.isPresent()) {
            ResultCsvReader.read(name, text, csvHeader.get(), runs);
        } else if (RESULT_START.matcher(head).find()) {
            throw new ResultFileException(name, 1, "text stands before the { of this result file; remove it");
        } else {
            new InputFile(name, warnings).readSaved(text, limited, runs);
        }
    }

    /** Returns the cause of a failure. For these exceptions the JDK's message is only the path. */
    static String cause(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            default -> String.valueOf(failure.getMessage());
        };
    }

    private static ResultFileException tooLarge(String name) {
        return new ResultFileException(name, 1, "the file is over the limit of 64 MiB");
    }

    /** Returns the start of the text, and leaves the reader before it. */
    private static String head(BufferedReader text) throws IOException {
        text.mark(LOOK_AHEAD + 1);
        CharBuffer head = CharBuffer.allocate(LOOK_AHEAD);
        int read = 0;
        while (read >= 0 && head.hasRemaining()) {
            read = text.read(head);
        }
        text.reset();
        return head.flip().toString();
    }

    private void readSaved(BufferedReader text, LimitedReader limited, Consumer<Results> runs) throws IOException {
        SavedOutputSplitter saved = new SavedOutputSplitter(name, this::warn, runs.andThen(_ -> found++));
        OutputDemultiplexer tags = new OutputDemultiplexer(saved);
        int number = 0;
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            tags.add(line, ++number);
        }
        tags.finish();
        saved.finish(Character.isWhitespace(limited.last) ? 0 : number);
        if (warned > MAX_WARNINGS) {
            warnings.accept(name + ": and " + (warned - MAX_WARNINGS) + " more warnings");
        }
        if (found == 0) {
            throw new ResultFileException(
                    name,
                    1,
                    saved.isBlank()
                            ? "the file is empty"
                            : "not a jshmem result file (--json or --csv), nor the whole output, as UTF-8 text, of an OSU"
                                    + " OpenSHMEM benchmark or of shmembench");
        }
    }

    private void warn(String warning) {
        if (++warned <= MAX_WARNINGS) {
            warnings.accept(warning);
        }
    }
}
