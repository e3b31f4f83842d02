package io.jshmem.launcher.placement;

import io.jshmem.ShmemException;
import io.jshmem.runtime.job.control.Coordinator;
import io.jshmem.runtime.settings.ConfigFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads hosts in Open MPI's form, {@code name slots=2 max_slots=4}, and in MPICH's, {@code name:2}. */
public final class Hostfile {

    private static final int MAX_LINE_CHARS = 1024;

    /** A name never starts with a dash, which ssh would take for an option. */
    private static final String NAME = "\\w[\\w.-]*";

    private static final String IPV6 = "\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*(?:%\\w+)?";
    private static final Pattern HOST = Pattern.compile("(?:(?<user>\\w[\\w.@-]*)@)?(?:(?<bare>" + IPV6
            + ")|(?:(?<name>" + NAME + ")|\\[(?<bracketed>" + IPV6 + ")])(?::(?<slots>[^:]*))?)");

    private static final int MAX_PORT = 65_535;

    /** A larger number after a colon is more likely a port. */
    private static final int MAX_SLOTS_AFTER_COLON = 1024;

    private final HostList hosts = new HostList();

    /** The keys of other launchers that were found and are ignored. */
    private final Set<String> ignored = new TreeSet<>();

    private Hostfile() {}

    /** Reads a hostfile, or throws with its name and the line at fault. */
    public static HostList read(Path file) {
        return read(file, UnaryOperator.identity());
    }

    /** Reads a file in another format, whose lines {@code translation} converts to hostfile lines. */
    static HostList read(Path file, UnaryOperator<String> translation) {

        Hostfile reader = new Hostfile();
        List<String> lines = ConfigFiles.read(file, "hostfile").lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            String line =
                    lines.get(index).split("#", 2)[0].replaceAll("\\h+", " ").strip();
            if (!line.isEmpty()) {
                reader.parse(translation.apply(line), file + ":" + (index + 1));
            }
        }
        if (reader.hosts.entries().isEmpty()) {
            throw new ShmemException("the hostfile " + file + " names no host");
        }
        return reader.finish(file.toString());
    }

    /** Reads a list such as {@code a:2,b:2}. */
    public static HostList parseList(String list) {
        return parse(List.of(list.split(",", -1)), "-H " + Excerpt.of(list));
    }

    static HostList parse(List<String> items, String where) {
        Hostfile reader = new Hostfile();
        items.forEach(item -> reader.parse(item.strip(), where));
        return reader.finish(where);
    }

    private HostList finish(String where) {
        if (!ignored.isEmpty()) {
            System.err.println("jshmemrun: warning: " + where + ": ignoring "
                    + String.join(", ", ignored.stream().limit(10).toList())
                    + "; the supported keys are slots, max_slots, user, port and ifhn");
        }
        return hosts;
    }

    private void parse(String line, String where) {
        ConfigFiles.requireUtf8(line, where);
        if (line.length() > MAX_LINE_CHARS) {
            throw new ShmemException(
                    where + ": longer than " + MAX_LINE_CHARS + " characters; write one host per line");
        }
        String[] words = line.replaceAll(" ?= ?", "=")
                .replaceAll(" ?: ?(?=\\d+( |$))", ":")
                .split(" ");
        Matcher host = HOST.matcher(words[0]);
        if (!host.matches()) {
            throw new ShmemException(where + ": '" + words[0] + "' is not a host; write name, user@name or name:N");
        }
        Map<String, String> fields = new HashMap<>();
        for (String group : List.of("user", "slots", "name", "bare", "bracketed")) {
            if (host.group(group) != null) {
                fields.put(group.startsWith("b") ? "name" : group, host.group(group));
            }
        }
        int afterColon = count(fields, "slots", 0, where);
        if (afterColon > MAX_SLOTS_AFTER_COLON) {
            throw new ShmemException(where + ": '" + words[0] + "' would mean " + afterColon
                    + " PEs; after the name and a space, write port=" + afterColon + " for ssh's port, or slots="
                    + afterColon + " for so many PEs");
        }
        for (int index = 1; index < words.length; index++) {
            readField(words[index], fields, where);
        }
        int maxSlots = count(fields, "max_slots", HostList.UNLIMITED, where);
        int slots = count(fields, "slots", fields.containsKey("max_slots") ? maxSlots : 1, where);
        if (slots > maxSlots) {
            throw new ShmemException(where + ": slots=" + slots + " is more than max_slots=" + maxSlots);
        }
        String user = fields.containsKey("user") ? fields.get("user") + "@" : "";
        String login = user + fields.get("name");
        String port = fields.getOrDefault("port", "");
        if (fields.containsKey("port") && !(port.matches("[1-9]\\d{0,4}") && Integer.parseInt(port) <= MAX_PORT)) {
            throw new ShmemException(where + ": port must be a number from 1 to " + MAX_PORT + ", not '" + port + "'");
        }
        if (!hosts.addAccess(
                login,
                new HostList.Access(port.isEmpty() ? 0 : Integer.parseInt(port), fields.getOrDefault("ifhn", "")))) {
            throw new ShmemException(
                    where
                            + ": an earlier line gives this host another port or ifhn; use the same values for all lines of a host");
        }
        hosts.add(new HostList.Entry(login, slots, maxSlots));
    }

    private void readField(String word, Map<String, String> fields, String where) {
        String[] parts = word.split("=", 2);
        String typed = parts.length < 2 ? "" : parts[0].toLowerCase(Locale.ROOT).replace('-', '_');
        String key = switch (typed) {
            case "slots", "slot", "count", "cpu" -> "slots";
            case "max_slots", "slots_max", "max_count", "count_max", "max_cpu", "cpu_max" -> "max_slots";
            case "user", "username" -> parts[1].matches(NAME) ? "user" : "";
            case "port" -> "port";
            case "ifhn" -> parts[1].isEmpty() ? "" : "ifhn";
            default -> typed.matches("\\w+") ? "other" : "";
        };
        if (key.equals("other")) {
            ignored.add(typed + "=");
            return;
        }
        if (key.isEmpty()) {
            throw new ShmemException(
                    where + ": cannot use '" + word
                            + "'; a line has one host, then keys such as slots=N, max_slots=N or user=NAME, and a comment starts with #");
        }
        if (fields.put(key, parts[1]) != null) {
            throw new ShmemException(where + ": " + key + " is given twice");
        }
    }

    private static int count(Map<String, String> fields, String key, int otherwise, String where) {
        String text = fields.get(key);
        if (text != null && (!text.matches("\\d{1,9}") || Integer.parseInt(text) > Coordinator.MAX_PES)) {
            throw new ShmemException(
                    where + ": " + key + " must be a number from 0 to " + Coordinator.MAX_PES + ", not '" + text + "'");
        }
        return text == null ? otherwise : Integer.parseInt(text);
    }
}
