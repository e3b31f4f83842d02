package io.jshmem.bench.result;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewords the parser's complaints, which speak of its own features and classes. */
final class JsonFaults {
    private static final String CUT_SHORT = "the JSON is cut short";
    private static final String UNEXPECTED = "^Unexpected character \\(";

    /** The first fault that matches applies. Its text may use the pattern's groups. */
    private record Fault(Pattern complaint, String text) {
        Fault(String complaint, String text) {
            this(Pattern.compile(complaint), text);
        }
    }

    private static final List<Fault> FAULTS = List.of(
            new Fault("^Unexpected end-of-input", CUT_SHORT),
            new Fault("^Duplicate field '(.{0,80})", "a field is given twice: '$1"),
            new Fault(UNEXPECTED + "'(})'.*double-quote", "a comma stands before this $1; remove it"),
            new Fault(UNEXPECTED + "'(])'.*expected a.* value", "a comma stands before this $1; remove it"),
            new Fault(UNEXPECTED + "'[/#]'", "JSON has no comments; remove this one"),
            new Fault(UNEXPECTED + "'['\u2018\u2019\u201c\u201d]'", "names and text must be in straight double quotes"),
            new Fault(UNEXPECTED + "'\u00a0'", "a no-break space stands here; use a plain space"),
            new Fault(UNEXPECTED + "'\\d'.*double-quote", "a number has a comma; write it like 1234.5"),
            new Fault(UNEXPECTED + "','.*(double-quote|value)", "a comma stands where a name or a value should"),
            new Fault("expecting double-quote", "a field's name must be in double quotes"),
            new Fault(UNEXPECTED + "'([\"{\\[\\d])'.*expecting comma", "a comma is missing before this $1"),
            new Fault("expecting a colon", "a colon is missing after a field's name"),
            new Fault("^Unexpected close marker '(.)': expected '(.)'", "this $1 closes nothing; a $2 is missing"),
            new Fault("^Non-standard token '([^']*)'", "$1 is not a number in JSON"),
            new Fault(
                    "^Illegal unquoted character",
                    "text runs over the end of its line or holds a tab; check its quotes"),
            new Fault("character escape|hex-digit", "a backslash in text must be written twice"),
            new Fault("exceeds the maximum", "a value is too long, or nested too deeply"));

    /** These are what a file that ends inside a word or a number also gives. */
    private static final List<Fault> INSIDE_A_VALUE = List.of(
            new Fault(
                    "^Unrecognized token '([^']{0,80})",
                    "$1 is not a number, true, false, null or text in double quotes"),
            new Fault("numeric value", "a number is malformed; write it like 1234.5"),
            new Fault(UNEXPECTED + "('.')", "$1 cannot stand here"));

    private JsonFaults() {}

    /** Returns the cause of a complaint. {@code atEnd} tells that the parser has read the whole text. */
    static String describe(String complaint, boolean atEnd) {
        String unknown = atEnd ? CUT_SHORT : reword(INSIDE_A_VALUE, complaint, "a character cannot stand here");
        String cause = reword(FAULTS, complaint, unknown);
        return cause.equals(CUT_SHORT) ? cause : "not valid JSON: " + cause;
    }

    private static String reword(List<Fault> faults, String complaint, String otherwise) {
        for (Fault fault : faults) {
            Matcher found = fault.complaint.matcher(complaint);
            if (found.find()) {
                StringBuilder text = new StringBuilder();
                found.appendReplacement(text, fault.text);
                return text.substring(found.start());
            }
        }
        return otherwise;
    }
}
