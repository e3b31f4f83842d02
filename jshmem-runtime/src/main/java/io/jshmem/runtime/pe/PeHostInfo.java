package io.jshmem.runtime.pe;

import io.jshmem.ShmemException;
import io.jshmem.runtime.host.CpuTopology;
import io.jshmem.runtime.host.MemoryLimit;
import io.jshmem.runtime.host.ProcessLimits;
import io.jshmem.runtime.settings.BuildId;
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
 * What each PE sends to the others in the first exchange of init.
 *
 * @param jobSettings the settings that must be equal on all PEs
 * @param freeBytes the free space in its shared-memory directory
 * @param process its process id, which PEs that are threads share
 */
record PeHostInfo(
        String host,
        String jobSettings,
        long freeBytes,
        long process,
        ProcessLimits limits,
        CpuTopology cores,
        MemoryLimit memory) {
    static PeHostInfo ofThisPe(String host, Settings settings) {
        String jobSettings = "heap.size=" + (settings.isSet(Setting.HEAP_SIZE) ? settings.bytes(Setting.HEAP_SIZE) : "")
                + " transport=" + settings.text(Setting.TRANSPORT).toLowerCase(Locale.ROOT)
                + " check=" + settings.flag(Setting.CHECK)
                + " stats=" + settings.flag(Setting.STATS);
        return new PeHostInfo(
                host,
                jobSettings,
                settings.shmDirectory().toFile().getUsableSpace(),
                ProcessHandle.current().pid(),
                ProcessLimits.ofThisProcess(),
                CpuTopology.ofThisProcess(host),
                MemoryLimit.ofThisProcess(host));
    }

    /** Does not use {@code Codec.ofRecord}, whose first use would add tens of milliseconds to every PE's start. */
    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(BuildId.CURRENT);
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

    /**
     * Decodes what PE {@code pe} has sent to the PE on {@code ownHost}. The build and the host must come first in every release,
     * because the rest can be decoded only if the builds are equal.
     */
    static PeHostInfo decode(byte[] bytes, int pe, String ownHost) {
        try {
            return read(new DataInputStream(new ByteArrayInputStream(bytes)), pe, ownHost);
        } catch (IOException | NumberFormatException e) {
            throw new ShmemException("PE " + pe + " sent start-up data that cannot be read" + BuildId.MISMATCH_FIX, e);
        }
    }

    private static PeHostInfo read(DataInputStream in, int pe, String ownHost) throws IOException {
        String build = in.readUTF();
        String host = in.readUTF();
        if (!build.equals(BuildId.CURRENT)) {
            throw new ShmemException("PE " + pe + " on " + host + " has jshmem " + build + ", but " + ownHost + " has "
                    + BuildId.CURRENT + BuildId.MISMATCH_FIX);
        }
        return new PeHostInfo(
                host,
                in.readUTF(),
                in.readLong(),
                in.readLong(),
                new ProcessLimits(in.readLong(), in.readLong(), in.readLong()),
                new CpuTopology(in.readUTF(), new BigInteger(in.readUTF(), 16), in.readDouble(), in.readUTF()),
                new MemoryLimit(in.readUTF(), in.readLong()));
    }
}
