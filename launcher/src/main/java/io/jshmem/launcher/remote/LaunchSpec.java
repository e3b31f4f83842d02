package io.jshmem.launcher.remote;

import io.jshmem.Codec;
import io.jshmem.runtime.host.HostName;
import io.jshmem.runtime.job.launch.PeCommandLine;
import io.jshmem.runtime.settings.BuildId;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/**
 * Everything that an agent needs to start its PEs. It arrives on the agent's standard input.
 *
 * <p>A string with the launcher's build and host comes first. That must stay so in every release, because an agent can decode
 * the rest only if it has the same build.
 *
 * @param addresses the launcher's addresses, in the order in which to try them
 * @param timeoutMs the value of {@code control.timeout}
 * @param needed the files and directories that must exist on the host
 */
record LaunchSpec(
        String secret,
        List<String> addresses,
        int port,
        long timeoutMs,
        int hostIndex,
        String hostName,
        int nPes,
        List<Integer> pes,
        List<String> needed,
        PathMapping pathMapping,
        PeCommandLine command) {
    private static final String HEADER_PREFIX = BuildId.CURRENT + " on ";

    Duration timeout() {
        return Duration.ofMillis(timeoutMs);
    }

    /** Writes this spec, and closes the stream. */
    void writeTo(OutputStream stream) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(stream))) {
            out.writeUTF(HEADER_PREFIX + HostName.local());
            Codec.ofRecord(LaunchSpec.class).write(this, out);
        }
    }

    /** Reads a spec, or throws if the launcher has another build of jshmem. */
    static LaunchSpec readFrom(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(stream));
        String header;
        try {
            header = in.readUTF();
            if (header.startsWith(HEADER_PREFIX)) {
                return Codec.ofRecord(LaunchSpec.class).read(in);
            }
        } catch (EOFException missing) {
            throw missing;
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "the agent's job description is damaged; the launch agent must pass on its standard input unchanged",
                    e);
        }
        throw new IOException(
                "it has jshmem " + BuildId.CURRENT + ", but the launcher has " + header + BuildId.MISMATCH_FIX);
    }
}
