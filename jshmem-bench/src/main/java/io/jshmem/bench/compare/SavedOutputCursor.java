package io.jshmem.bench.compare;

import io.jshmem.bench.result.ResultFileException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A cursor over one run in the saved output of another suite. It distinguishes table rows from other output. */
final class SavedOutputCursor {
    private static final Pattern NUMBER_LIKE = Pattern.compile("[-+]?(\\d[\\d.,]*+(e[-+]?\\d+)?|\\.\\d+|inf|nan)");
    private static final Pattern TWO_DECIMALS = Pattern.compile("\\d+\\.\\d{2,}|inf|-?nan");

    /** Column names, or a row of a size and figures. */
    private static final Pattern TABLE = Pattern.compile(
            "(?i)(#? ?|message )size (avg )?(latency|time|bandwidth|messages/s|mb/s).*|#? ?avg latency ?\\(us.*|"
                    + "\\d{1,18}( \\d{1,18}\\.\\d\\d){1,3}");

    private static final int MAX_DIGITS = 18;

    /** After this many lines, only lines that could belong to a table are kept, and the line after each. */
    private static final int HEAD_LINES = 64;

    private static final String TABLE_STARTS = "0123456789#.+-sSaAmMoOiInN";

    private record Numbered(String text, int number) {}

    /** Whether text outside the run says that its program is OSU's nonblocking get. */
    final boolean hintedNonblocking;

    private final String name;
    private final List<Numbered> lines = new ArrayList<>();
    private final Consumer<String> warnings;
    private int cutLine;
    private boolean hasRows;

    /** The first line of other text since the last row; 0 for none. */
    private int headingLine;

    private int index = -1;
    private String lowerCase = "";
    private String[] words = {""};

    SavedOutputCursor(String name, boolean hintedNonblocking, Consumer<String> warnings) {
        this.name = name;
        this.hintedNonblocking = hintedNonblocking;
        this.warnings = warnings;
    }

    /** Returns a line with single spaces between its words, and none around them. */
    static String withSingleSpaces(String line) {
        char[] text = line.toCharArray();
        int length = 0;
        boolean gap = false;
        for (char character : text) {
            if (character <= ' ' || (character > '~' && Character.isSpaceChar(character))) {
                gap = length > 0;
            } else {
                if (gap) {
                    text[length++] = ' ';
                }
                gap = false;
                text[length++] = character;
            }
        }
        return new String(text, 0, length);
    }

    /** Throws if the line belongs to a table. Call this where no table is expected. */
    static void rejectIfTable(String name, String line, int number) throws ResultFileException {
        if (isTableLine(line)) {
            throw untitled(name, number);
        }
    }

    static boolean looksLikeNumber(String word) {
        return isDecimal(word) || NUMBER_LIKE.matcher(word).matches();
    }

    void add(String line, int number) {
        if (!line.isEmpty()
                && (lines.size() < HEAD_LINES || mayStartTableLine(line) || mayStartTableLine(lines.getLast().text))) {
            lines.add(new Numbered(line, number));
        }
    }

    /** Says that the file ends inside this line. */
    void endsInside(int number) {
        cutLine = number;
    }

    boolean atEnd() {
        return index >= lines.size();
    }

    void advance() {
        index++;
        lowerCase = line().toLowerCase(Locale.ROOT);
        words = lowerCase.split(" ");
    }

    /** The current line with single spaces between its words. */
    String line() {
        return atEnd() ? "" : lines.get(index).text;
    }

    String lowerCase() {
        return lowerCase;
    }

    int lineNumber() {
        return lines.get(Math.min(index, lines.size() - 1)).number;
    }

    String[] words() {
        return words;
    }

    /** Skips other output, and tells whether a row follows {@code previousSize} in a size sweep, even a damaged one. */
    boolean findSweepRow(long previousSize) throws ResultFileException {
        for (; !atEnd(); advance()) {
            boolean doubled = previousSize > 0 && words[0].equals(Long.toString(2 * previousSize));
            boolean row =
                    looksLikeNumber(words[0]) && (words.length > 1 ? looksLikeNumber(words[1]) : atUnfinishedLine());
            if (doubled || (row && headingLine == 0)) {
                return true;
            }
            skipOtherLine();
        }
        return false;
    }

    /** Returns the size of a sweep's row, and rejects one that starts the sweep again. */
    long nextSize(long previousSize, String suite) throws ResultFileException {
        long size = whole(words[0]);
        if (previousSize > 0 && size <= previousSize) {
            throw untitled();
        }
        if (previousSize > 0 && size != 2 * previousSize) {
            warn(lineNumber(), "size " + size + " follows " + previousSize + ", but " + suite + " doubles its sizes");
        }
        return size;
    }

    /** Passes over the current line, which is not part of this run's table. It may start or head another table. */
    void skipOtherLine() throws ResultFileException {
        boolean numbers = words.length > 1 && looksLikeNumber(words[0]) && looksLikeNumber(words[1]);
        if (isTableLine(line()) || (numbers && headingLine > 0)) {
            skipOtherTable();
        } else if (hasRows && headingLine == 0) {
            headingLine = lineNumber();
        }
    }

    /**
     * Ends the run at a table that is not its own. One with text above it is another program's, and is left out. One with
     * none may be that of a job that ran at the same time, so the file is refused.
     */
    void skipOtherTable() throws ResultFileException {
        if (headingLine == 0) {
            throw untitled();
        }
        warn(lineNumber(), "left out this table, which has no title that compare knows");
        index = lines.size() - 1;
    }

    /** Returns the words of a row, which must be {@code count}. */
    String[] row(int count) throws ResultFileException {
        if (words.length < count) {
            throw error("this row is cut short: it has " + words.length + " of " + count + " columns");
        }
        if (words.length > count) {
            throw error("this row has " + words.length + " columns where its header has " + count);
        }
        return words;
    }

    long whole(String word) throws ResultFileException {
        if (!isDecimal(word) || word.contains(".")) {
            throw error("\"" + word + "\" is not a whole number");
        }
        return Long.parseLong(word);
    }

    /** Parses a figure of the current line times 10^{@code exponent}; infinite and undefined figures pass. */
    double figure(String word, int exponent) throws ResultFileException {
        hasRows = true;
        headingLine = 0;
        // Both suites print two decimals, so a file that stops after fewer has lost digits.
        if (atUnfinishedLine()
                && word.equals(words[words.length - 1])
                && !TWO_DECIMALS.matcher(word).matches()) {
            throw error("the file is cut short inside the number \"" + word + "\"");
        }
        if (word.equals("inf")) {
            return Double.POSITIVE_INFINITY;
        }
        if (word.equals("nan") || word.equals("-nan")) {
            return Double.NaN;
        }
        if (!isDecimal(word)) {
            throw error("\"" + word + "\" is not a figure as the suite prints it, such as 12.34");
        }
        return new BigDecimal(word).scaleByPowerOfTen(exponent).doubleValue();
    }

    ResultFileException untitled() {
        return untitled(name, lineNumber());
    }

    ResultFileException error(String cause) {
        return error(lineNumber(), cause);
    }

    ResultFileException error(int line, String cause) {
        return new ResultFileException(name, line, cause);
    }

    void warn(int line, String warning) {
        warnings.accept(name + ":" + line + ": " + warning);
    }

    boolean atUnfinishedLine() {
        return !atEnd() && lineNumber() == cutLine;
    }

    private static ResultFileException untitled(String name, int number) {
        return new ResultFileException(
                name,
                number,
                "a table starts here with no title of its own, so what it measures is not known. Give it its title, and"
                        + " keep jobs that run at once in separate files");
    }

    private static boolean isTableLine(String line) {
        return mayStartTableLine(line) && TABLE.matcher(line).matches();
    }

    private static boolean mayStartTableLine(String line) {
        return !line.isEmpty() && TABLE_STARTS.indexOf(line.charAt(0)) >= 0;
    }

    /** Tells whether a word is digits, perhaps with a point and more digits. A pattern would take most of the time. */
    private static boolean isDecimal(String word) {
        int point = word.indexOf('.');
        int whole = point < 0 ? word.length() : point;
        boolean digits = whole > 0 && whole <= MAX_DIGITS && word.length() - whole <= MAX_DIGITS + 1;
        for (int at = 0; digits && at < word.length(); at++) {
            digits = at == point || (word.charAt(at) >= '0' && word.charAt(at) <= '9');
        }
        return digits;
    }
}
