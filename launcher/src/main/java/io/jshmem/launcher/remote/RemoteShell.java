package io.jshmem.launcher.remote;

import io.jshmem.launcher.placement.HostList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts commands with ssh, or with the user's {@code --launch-agent}.
 *
 * @param text the shell text that runs a command on another host
 */
public record RemoteShell(String text, HostList hosts) implements RemoteStarter {

    /** A {@code launchAgent} that starts with a dash is options for ssh. */
    public static RemoteShell of(@Nullable String launchAgent, HostList hosts) {
        String given = launchAgent == null ? "" : launchAgent.strip();
        return new RemoteShell(given.isEmpty() || given.startsWith("-") ? "ssh " + given : given, hosts);
    }

    @Override
    public String program() {
        return text.split("\\s")[0];
    }

    @Override
    public ProcessBuilder on(String login, List<String> words) {
        // The launch agent is shell text from the user. ssh uses the first of repeated options, so jshmem's come last.
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "exec " + text + " \"$@\"", "jshmemrun"));
        if (Path.of(program()).endsWith("ssh")) {
            // All hosts are contacted at once, and their input is the launch spec, so nobody could answer a prompt.
            command.addAll(List.of("-T", "-x", "-o", "BatchMode=yes"));
        }
        int port = hosts.access(login).sshPort();
        if (port > 0) {
            command.addAll(List.of("-p", Integer.toString(port)));
        }
        command.add(login);
        command.addAll(RemoteStarter.quoted(words));
        return new ProcessBuilder(command);
    }
}
