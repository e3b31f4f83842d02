package io.jshmem.bench.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.bench.result.ResultFileException;
import io.jshmem.bench.result.ResultJson;
import io.jshmem.bench.result.Results;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Tells the kinds of input apart by their content, and reads the runs that a file holds. */
final class InputFile {
    private static final int LIMIT_BYTES = 64 << 20;
    private static final Pattern JSON = Pattern.compile("\\s*\\{");

    private InputFile() {}

    static List<Results> read(Path file, Consumer<String> warnings) throws IOException {
        String name = file.toString();
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(LIMIT_BYTES + 1);
        } catch (IOException e) {
            throw new ResultFileException(name, "cannot be read: " + cause(e));
        }
        if (bytes.length > LIMIT_BYTES) {
            throw new ResultFileException(name, 1, "the file is over the limit of 64 MiB");
        }
        return parse(name, new String(bytes, UTF_8).replace("\uFEFF", ""), warnings);
    }

    static List<Results> parse(String name, String content, Consumer<String> warnings) throws IOException {
        if (JSON.matcher(content).lookingAt()) {
            return List.of(ResultJson.parse(name, content));
        }
        List<String> remarks = new ArrayList<>();
        List<Results> runs = new ArrayList<>();
        SavedText text = new SavedText(name, content, remarks::add);
        while (!text.atEnd()) {
            if (OsuImporter.startsAt(text)) {
                runs.add(OsuImporter.read(text));
            } else if (ShmembenchImporter.startsAt(text)) {
                runs.add(ShmembenchImporter.read(text));
            } else {
                text.advance();
            }
        }
        remarks.forEach(warnings);
        runs.removeIf(run -> run.rows().isEmpty());
        if (runs.isEmpty()) {
            throw new ResultFileException(
                    name,
                    1,
                    content.isBlank()
                            ? "the file is empty"
                            : "not a jshmem result file (--json), nor the whole output, as UTF-8 text, of an OSU"
                                    + " OpenSHMEM benchmark or of shmembench");
        }
        return runs;
    }

    /** The JDK's messages for these are only the path. */
    static String cause(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            default -> String.valueOf(failure.getMessage());
        };
    }
}
