package io.jshmem.runtime;

import io.jshmem.runtime.settings.Setting;
import io.jshmem.runtime.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * What each PE tells the others first.
 *
 * @param jobSettings the settings that must be equal on all PEs
 * @param freeBytes the free space in its shared-memory folder
 * @param cpus the CPUs that it may run on, a bit each; 0 if unknown, or if a quota allows fewer
 */
record HostFacts(String host, String jobSettings, long freeBytes, BigInteger cpus) {
    private static final int MAX_CPUS = 2048;

    static HostFacts ofThisPe(String host, Settings settings) {
        String jobSettings = "heap.size=" + (settings.isSet(Setting.HEAP_SIZE) ? settings.bytes(Setting.HEAP_SIZE) : "")
                + " transport=" + settings.text(Setting.TRANSPORT).toLowerCase(Locale.ROOT)
                + " check=" + settings.flag(Setting.CHECK)
                + " stats=" + settings.flag(Setting.STATS);
        return new HostFacts(host, jobSettings, settings.shmDirectory().toFile().getUsableSpace(), allowedCpus());
    }

    /** Tells whether a host's PEs outnumber its cores. PEs bound to a core each see one core, but are not too many. */
    static boolean oversubscribe(List<HostFacts> pes) {
        BigInteger union = BigInteger.ZERO;
        for (HostFacts pe : pes) {
            union = union.or(pe.cpus);
        }
        return pes.size() > Math.max(union.bitCount(), Runtime.getRuntime().availableProcessors());
    }

    private static BigInteger allowedCpus() {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
                if (line.startsWith("Cpus_allowed:")) {
                    BigInteger mask = new BigInteger(
                            line.substring(line.indexOf(':') + 1).strip().replace(",", ""), 16);
                    boolean usable = mask.bitLength() <= MAX_CPUS
                            && mask.bitCount() <= Runtime.getRuntime().availableProcessors();
                    return usable ? mask : BigInteger.ZERO;
                }
            }
            return BigInteger.ZERO;
        } catch (IOException notLinux) {
            return BigInteger.ZERO;
        }
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(host);
        out.writeUTF(jobSettings);
        out.writeLong(freeBytes);
        out.writeUTF(cpus.toString(16));
        return bytes.toByteArray();
    }

    static HostFacts decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        return new HostFacts(in.readUTF(), in.readUTF(), in.readLong(), new BigInteger(in.readUTF(), 16));
    }
}
