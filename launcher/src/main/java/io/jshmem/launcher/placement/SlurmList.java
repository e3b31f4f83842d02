package io.jshmem.launcher.placement;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.Coordinator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of Slurm's compressed lists, with the name of its variable for messages. */
record SlurmList(String variable, String value) {
    private static final int MAX_NAME_CHARS = 255;
    private static final Pattern PART = Pattern.compile("([\\w.-]+)|\\[([\\d,-]+)]|,");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final Pattern REPEAT = Pattern.compile("(\\d{1,5})(?:\\(x(\\d{1,5})\\))?");

    /** Expands a list such as {@code rack[1-2]n[08-10,15],login}. */
    List<String> names() {
        String list = value + ",";
        List<String> nodes = new ArrayList<>();
        List<String> names = List.of("");
        Matcher part = PART.matcher(list);
        for (int at = 0; at < list.length(); at = part.end()) {
            if (!part.region(at, list.length()).lookingAt()) {
                throw unreadable("unexpected '" + list.charAt(at) + "'");
            }
            if (part.group(1) != null || part.group(2) != null) {
                names = product(names, part.group(1) != null ? List.of(part.group(1)) : numbers(part.group(2)));
            } else if (names.getFirst().isEmpty() || names.getFirst().startsWith("-")) {
                throw unreadable("a name is missing");
            } else {
                nodes.addAll(names);
                checkSize(nodes.size());
                names = List.of("");
            }
        }
        return nodes;
    }

    private List<String> product(List<String> starts, List<String> ends) {
        checkSize((long) starts.size() * ends.size());
        if (starts.getLast().length() + ends.getLast().length() > MAX_NAME_CHARS) {
            throw unreadable("a name is longer than " + MAX_NAME_CHARS + " characters");
        }
        return starts.stream()
                .flatMap(start -> ends.stream().map(start::concat))
                .toList();
    }

    List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String text : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(text);
            if (!range.matches()) {
                throw unreadable("'" + Excerpt.of(text) + "' is not a range");
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (last < first) {
                throw unreadable("the range " + text + " runs backwards");
            }
            checkSize(numbers.size() + (last - first + 1L));
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                numbers.add("0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    /** Expands a list such as {@code 2(x3),1}, and gives each of the nodes its count. */
    Map<String, Integer> countsOf(SlurmList nodes) {
        List<Integer> counts = new ArrayList<>();
        for (String text : value.split(",", -1)) {
            Matcher repeat = REPEAT.matcher(text);
            if (!repeat.matches()) {
                throw unreadable("'" + Excerpt.of(text) + "' is not a count such as 2 or 2(x3)");
            }
            int times = repeat.group(2) == null ? 1 : Integer.parseInt(repeat.group(2));
            counts.addAll(Collections.nCopies(times, Integer.valueOf(repeat.group(1))));
            checkSize(counts.size());
        }
        List<String> names = nodes.names();
        if (counts.size() != names.size()) {
            throw unreadable("it counts " + counts.size() + " nodes, but " + nodes.variable + " has " + names.size());
        }
        Map<String, Integer> byName = new LinkedHashMap<>();
        for (int index = 0; index < names.size(); index++) {
            byName.merge(names.get(index), counts.get(index), Integer::sum);
        }
        return byName;
    }

    /** Reads a single number above 0. */
    int number() {
        if (!value.matches("0*[1-9]\\d{0,4}")) {
            throw unreadable("it is not a number above 0");
        }
        return Integer.parseInt(value);
    }

    private void checkSize(long nodes) {
        if (nodes > Coordinator.MAX_PES) {
            throw unreadable("the limit is " + Coordinator.MAX_PES + " nodes");
        }
    }

    ShmemException unreadable(String why) {
        return new ShmemException("cannot read " + variable + "='" + Excerpt.of(value) + "': " + why);
    }
}
