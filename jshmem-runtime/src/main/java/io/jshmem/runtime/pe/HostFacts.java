package io.jshmem.runtime.pe;

import io.jshmem.runtime.host.Cores;
import io.jshmem.runtime.host.MemoryLimit;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Locale;

/**
 * What each PE tells the others first.
 *
 * @param jobSettings the settings that must be equal on all PEs
 * @param freeBytes the free space in its shared-memory folder
 * @param process its process id, which PEs that are threads share
 */
record HostFacts(
        String host,
        String jobSettings,
        long freeBytes,
        long process,
        ProcessLimits limits,
        Cores cores,
        MemoryLimit memory) {
    static HostFacts ofThisPe(String host, Settings settings) {
        String jobSettings = "heap.size=" + (settings.isSet(Setting.HEAP_SIZE) ? settings.bytes(Setting.HEAP_SIZE) : "")
                + " transport=" + settings.text(Setting.TRANSPORT).toLowerCase(Locale.ROOT)
                + " check=" + settings.flag(Setting.CHECK)
                + " stats=" + settings.flag(Setting.STATS);
        return new HostFacts(
                host,
                jobSettings,
                settings.shmDirectory().toFile().getUsableSpace(),
                ProcessHandle.current().pid(),
                ProcessLimits.ofThisProcess(),
                Cores.ofThisProcess(host),
                MemoryLimit.ofThisProcess(host));
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(host);
        out.writeUTF(jobSettings);
        out.writeLong(freeBytes);
        out.writeLong(process);
        out.writeLong(limits.addressSpace());
        out.writeLong(limits.addressSpaceUsed());
        out.writeLong(limits.fileSize());
        out.writeUTF(cores.kernel());
        out.writeUTF(cores.physical().toString(16));
        out.writeDouble(cores.quota());
        out.writeUTF(cores.quotaGroup());
        out.writeUTF(memory.group());
        out.writeLong(memory.bytes());
        return bytes.toByteArray();
    }

    static HostFacts decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        return new HostFacts(
                in.readUTF(),
                in.readUTF(),
                in.readLong(),
                in.readLong(),
                new ProcessLimits(in.readLong(), in.readLong(), in.readLong()),
                new Cores(in.readUTF(), new BigInteger(in.readUTF(), 16), in.readDouble(), in.readUTF()),
                new MemoryLimit(in.readUTF(), in.readLong()));
    }
}
