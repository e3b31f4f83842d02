package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultFileException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A cursor over the saved terminal output of another suite, which knows how to tell a table row from noise. */
final class SavedText {
    /** Colours, and the rank that {@code mpirun --tag-output} or {@code srun --label} puts before each line. */
    private static final Pattern DECORATION = Pattern.compile("\\e\\[[0-9;]*m|^\\[\\d+,\\d+]<stdout>:|^\\s*\\d+: ");

    private static final Pattern BLANKS = Pattern.compile("\\h+");
    private static final Pattern NUMBER_LIKE = Pattern.compile("[-+]?(\\d[\\d.,]*+(e[-+]?\\d+)?|\\.\\d+|inf|nan)");
    private static final Pattern DECIMAL = Pattern.compile("\\d{1,18}(\\.\\d{0,18})?");
    private static final Pattern TWO_DECIMALS = Pattern.compile("\\d+\\.\\d{2,}|inf|-?nan");

    private final String name;
    private final List<String> lines;
    private final boolean endsInsideLine;
    private final Consumer<String> warnings;
    private int index;
    private String current = "";

    SavedText(String name, String text, Consumer<String> warnings) {
        this.name = name;
        this.lines = text.lines().toList();
        this.endsInsideLine = !text.isEmpty() && !Character.isWhitespace(text.charAt(text.length() - 1));
        this.warnings = warnings;
        load();
    }

    boolean atEnd() {
        return index >= lines.size();
    }

    void advance() {
        index++;
        load();
    }

    /** The current line with single spaces between its words. */
    String line() {
        return current;
    }

    String lowerCase() {
        return current.toLowerCase(Locale.ROOT);
    }

    int lineNumber() {
        return Math.max(1, Math.min(index + 1, lines.size()));
    }

    String[] words() {
        return lowerCase().split(" ");
    }

    boolean atRunStart() {
        return OsuImporter.startsAt(this) || ShmembenchImporter.startsAt(this);
    }

    /** Tells whether the line is, or once was, the row of a size sweep that follows {@code previousSize}. */
    boolean atSweepRow(long previousSize) {
        String[] words = words();
        if (previousSize > 0 && words[0].equals(Long.toString(2 * previousSize))) {
            return true;
        }
        return looksLikeNumber(words[0]) && (words.length > 1 ? looksLikeNumber(words[1]) : atUnfinishedLine());
    }

    static boolean looksLikeNumber(String word) {
        return NUMBER_LIKE.matcher(word).matches();
    }

    /** Returns the words of a row, which must be {@code count}. */
    String[] row(int count) throws ResultFileException {
        String[] words = words();
        if (words.length < count) {
            throw fault("this row is cut short: it has " + words.length + " of " + count + " columns");
        }
        if (words.length > count) {
            throw fault("this row has " + words.length + " columns where its header has " + count);
        }
        return words;
    }

    long whole(String word) throws ResultFileException {
        if (!word.matches("\\d{1,18}")) {
            throw fault("\"" + word + "\" is not a whole number");
        }
        return Long.parseLong(word);
    }

    /** Parses a figure of the current line times 10^{@code exponent}; infinite and undefined figures pass. */
    double figure(String word, int exponent) throws ResultFileException {
        // Both suites print two decimals, so a file that stops after fewer has lost digits.
        if (atUnfinishedLine()
                && lowerCase().endsWith(" ".repeat(words().length > 1 ? 1 : 0) + word)
                && !TWO_DECIMALS.matcher(word).matches()) {
            throw fault("the file is cut short inside the number \"" + word + "\"");
        }
        if (word.equals("inf")) {
            return Double.POSITIVE_INFINITY;
        }
        if (word.equals("nan") || word.equals("-nan")) {
            return Double.NaN;
        }
        if (!DECIMAL.matcher(word).matches()) {
            throw fault("\"" + word + "\" is not a figure as the suite prints it, such as 12.34");
        }
        return new BigDecimal(word).scaleByPowerOfTen(exponent).doubleValue();
    }

    ResultFileException fault(String cause) {
        return fault(lineNumber(), cause);
    }

    ResultFileException fault(int line, String cause) {
        return new ResultFileException(name, line, cause);
    }

    void warn(int line, String warning) {
        warnings.accept(name + ":" + line + ": " + warning);
    }

    boolean atUnfinishedLine() {
        return endsInsideLine && index == lines.size() - 1;
    }

    private void load() {
        String plain = atEnd() ? "" : DECORATION.matcher(lines.get(index)).replaceAll("");
        current = BLANKS.matcher(plain).replaceAll(" ").strip();
    }
}
