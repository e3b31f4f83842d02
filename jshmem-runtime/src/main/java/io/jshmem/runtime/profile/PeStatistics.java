package io.jshmem.runtime.profile;

import static io.jshmem.runtime.profile.ProfileMessage.readEnum;
import static io.jshmem.runtime.profile.ProfileMessage.readList;
import static io.jshmem.runtime.profile.ProfileMessage.writeLongs;

import io.jshmem.spi.CallKind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * What one PE measured between init and finalize.
 *
 * @param networkTraffic the transport's description of what it sent, or nothing without a network
 */
public record PeStatistics(
        Times times,
        List<Calls> calls,
        List<Traffic> traffic,
        List<RegionTimes> regions,
        List<Site> sites,
        long retransmissions,
        String networkTraffic)
        implements ProfileMessage {
    /**
     * The time of the thread that called init. Collecting and compiling are those of its whole JVM.
     *
     * @param withoutCoreAtLeastNs a bound on the part of the computing time in which the thread waited for a core
     */
    public record Times(
            long elapsedNs,
            long forPesNs,
            long forNetworkNs,
            long withoutCoreAtLeastNs,
            long withoutCoreAtMostNs,
            long collectingNs,
            long compilingNs) {
        public long computingNs() {
            return elapsedNs - forPesNs - forNetworkNs;
        }
    }

    /** All calls of one kind, with the time that they waited for other PEs and for the network. */
    public record Calls(CallKind kind, long calls, long bytes, long forPesNs, long forNetworkNs) {
        public Calls plus(Calls more) {
            return new Calls(
                    kind,
                    calls + more.calls,
                    bytes + more.bytes,
                    forPesNs + more.forPesNs,
                    forNetworkNs + more.forNetworkNs);
        }

        public long waitedNs() {
            return forPesNs + forNetworkNs;
        }
    }

    /** The calls of one kind to one PE, or to {@link Probes#NO_PE}. */
    public record Traffic(CallKind kind, int target, long calls, long bytes) {
        /** Even the smallest call moves a cache line, or has a header. */
        private static final int BYTES_PER_CALL = 64;

        /** Returns one measure for many small calls and for a few large ones. */
        public long load() {
            return bytes + BYTES_PER_CALL * calls;
        }
    }

    /** All regions of one name, with what they contain. */
    public record RegionTimes(String name, long count, long elapsedNs, long forPesNs, long forNetworkNs) {
        public RegionTimes plus(RegionTimes more) {
            return new RegionTimes(
                    name,
                    count + more.count,
                    elapsedNs + more.elapsedNs,
                    forPesNs + more.forPesNs,
                    forNetworkNs + more.forNetworkNs);
        }

        public long computingNs() {
            return elapsedNs - forPesNs - forNetworkNs;
        }
    }

    /** An estimate, from samples, for the calls of one kind at one line of the program. */
    public record Site(String place, CallKind kind, long calls, long waitedNs) {
        public Site plus(Site more) {
            return new Site(place, kind, calls + more.calls, waitedNs + more.waitedNs);
        }
    }

    @Override
    public void write(DataOutput out) throws IOException {
        writeLongs(out, times.elapsedNs, times.forPesNs, times.forNetworkNs);
        writeLongs(out, times.withoutCoreAtLeastNs, times.withoutCoreAtMostNs, times.collectingNs, times.compilingNs);
        out.writeInt(calls.size());
        for (Calls each : calls) {
            out.writeByte(each.kind.ordinal());
            writeLongs(out, each.calls, each.bytes, each.forPesNs, each.forNetworkNs);
        }
        out.writeInt(traffic.size());
        for (Traffic each : traffic) {
            out.writeByte(each.kind.ordinal());
            out.writeInt(each.target);
            writeLongs(out, each.calls, each.bytes);
        }
        out.writeInt(regions.size());
        for (RegionTimes each : regions) {
            out.writeUTF(each.name);
            writeLongs(out, each.count, each.elapsedNs, each.forPesNs, each.forNetworkNs);
        }
        out.writeInt(sites.size());
        for (Site each : sites) {
            out.writeUTF(each.place);
            out.writeByte(each.kind.ordinal());
            writeLongs(out, each.calls, each.waitedNs);
        }
        out.writeLong(retransmissions);
        out.writeUTF(networkTraffic);
    }

    static PeStatistics read(DataInput in) throws IOException {
        CallKind[] kinds = CallKind.values();
        return new PeStatistics(
                new Times(
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong()),
                readList(
                        in,
                        _ -> new Calls(
                                readEnum(in, kinds), in.readLong(), in.readLong(), in.readLong(), in.readLong())),
                readList(in, _ -> new Traffic(readEnum(in, kinds), in.readInt(), in.readLong(), in.readLong())),
                readList(
                        in,
                        _ -> new RegionTimes(in.readUTF(), in.readLong(), in.readLong(), in.readLong(), in.readLong())),
                readList(in, _ -> new Site(in.readUTF(), readEnum(in, kinds), in.readLong(), in.readLong())),
                in.readLong(),
                in.readUTF());
    }
}
