package io.jshmem.runtime.host;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One of the control groups that hold this process.
 *
 * @param directory where its limits are
 * @param unified whether it is a cgroup v2, whose files differ from those of v1
 * @param id equal for the processes of a host that share it
 */
record Cgroup(Path directory, boolean unified, String id) {
    /** Returns the process's own group of a controller, and then those above it. */
    static List<Cgroup> around(String controller, String host, Path proc, Path sys) {
        List<Cgroup> groups = new ArrayList<>();
        for (String line : ProcFiles.lines(proc.resolve("self/cgroup"))) {
            String[] parts = line.split(":", 3);
            boolean unified = parts[1].isEmpty();
            if (unified || List.of(parts[1].split(",")).contains(controller)) {
                // A container sees its own group as the root, so levels may be missing.
                for (Path group = Path.of(parts[2]); group != null; group = group.getParent()) {
                    groups.add(new Cgroup(
                            Path.of(sys + "/fs/cgroup/" + parts[1] + group),
                            unified,
                            Integer.toHexString((host + group).hashCode())));
                }
            }
        }
        return groups;
    }

    /** Returns the line of one of its files, or an empty string. */
    String read(String file) {
        return String.join("", ProcFiles.lines(directory.resolve(file)));
    }
}
