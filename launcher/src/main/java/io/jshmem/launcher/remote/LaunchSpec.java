package io.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.runtime.job.launch.CpuBinding;
import io.jshmem.runtime.job.launch.JvmOptions;
import io.jshmem.runtime.job.launch.PeCommandLine;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that an agent is told, on its standard input or in a file. The version comes first, and stays first in every release.
 *
 * @param addresses the launcher's, to try in this order
 * @param needed the files and folders that must exist on the host
 */
record LaunchSpec(
        String secret,
        List<String> addresses,
        int port,
        Duration limit,
        int hostIndex,
        String hostName,
        int nPes,
        List<Integer> pes,
        List<String> needed,
        PathMapping landmarks,
        PeCommandLine command) {

    void write(String version, DataOutputStream out) throws IOException {
        out.writeUTF(version);
        out.writeUTF(secret);
        writeTexts(addresses, out);
        out.writeInt(port);
        out.writeLong(limit.toMillis());
        out.writeInt(hostIndex);
        out.writeUTF(hostName);
        out.writeInt(nPes);
        writeTexts(pes.stream().map(String::valueOf).toList(), out);
        writeTexts(needed, out);
        for (String folder :
                List.of(landmarks.directory(), landmarks.typedDirectory(), landmarks.lib(), landmarks.conf())) {
            out.writeUTF(folder);
        }
        writeTexts(command.jvm().defaults(), out);
        writeTexts(command.jvm().chosen(), out);
        writeTexts(command.classPath(), out);
        writeBytes(command.programJar(), out);
        out.writeUTF(command.mainClass());
        writeTexts(command.args(), out);
        writeTexts(
                command.environment().entrySet().stream()
                        .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                        .toList(),
                out);
        out.writeUTF(command.directory());
        out.writeUTF(command.binding().name());
        out.writeInt(command.cpusEach());
        out.writeInt(command.debugPort());
        out.writeBoolean(command.interactive());
        out.flush();
    }

    static LaunchSpec read(String version, DataInputStream in) throws IOException {
        String launchersVersion = in.readUTF();
        if (!launchersVersion.equals(version)) {
            throw new IOException("it has jshmem " + version + ", but the launcher is " + launchersVersion
                    + "; install the same version on every host");
        }
        return new LaunchSpec(
                in.readUTF(),
                readTexts(in),
                in.readInt(),
                Duration.ofMillis(in.readLong()),
                in.readInt(),
                in.readUTF(),
                in.readInt(),
                readTexts(in).stream().map(Integer::valueOf).toList(),
                readTexts(in),
                new PathMapping(in.readUTF(), in.readUTF(), in.readUTF(), in.readUTF()),
                new PeCommandLine(
                        new JvmOptions(readTexts(in), readTexts(in)),
                        readTexts(in),
                        readBytes(in),
                        in.readUTF(),
                        readTexts(in),
                        pairs(readTexts(in)),
                        in.readUTF(),
                        CpuBinding.valueOf(in.readUTF()),
                        in.readInt(),
                        in.readInt(),
                        in.readBoolean()));
    }

    private static Map<String, String> pairs(List<String> texts) {
        Map<String, String> pairs = new HashMap<>();
        for (int index = 0; index < texts.size(); index += 2) {
            pairs.put(texts.get(index), texts.get(index + 1));
        }
        return pairs;
    }

    private static void writeTexts(List<String> texts, DataOutputStream out) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            writeBytes(text.getBytes(UTF_8), out);
        }
    }

    private static List<String> readTexts(DataInputStream in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            texts.add(new String(readBytes(in), UTF_8));
        }
        return texts;
    }

    private static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInputStream in) throws IOException {
        return in.readNBytes(in.readInt());
    }
}
