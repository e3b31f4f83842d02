package io.jshmem.runtime.profile;

import static io.jshmem.runtime.profile.ProfileMessage.readEnum;
import static io.jshmem.runtime.profile.ProfileMessage.readList;
import static io.jshmem.runtime.profile.ProfileMessage.writeLongs;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * The next events of one PE, with times on its own clock.
 *
 * @param unfinished what the PE is in now, which replaces the last batch's list
 * @param dropped the events dropped since the last batch
 * @param longestDroppedNs the length of the longest event that this PE has dropped
 */
public record TraceBatch(
        Source source,
        ClockOffset offset,
        List<Event> events,
        List<Event> unfinished,
        long dropped,
        long longestDroppedNs)
        implements ProfileMessage {
    /** What an event stands for. */
    public enum Category {
        REGION,
        COLLECTIVE,
        WAIT,
        NETWORK
    }

    /**
     * Where a PE runs, and the file that its settings name.
     *
     * @param clock a name that is equal for the PEs that read one clock
     */
    public record Source(String file, String host, String clock) {}

    /** Bounds on what the coordinator's clock was ahead of the PE's, when the latter read {@code atNs}. */
    public record ClockOffset(long atNs, long atLeastNs, long atMostNs) {}

    /** One stretch of a thread's time. */
    public record Event(
            Category category,
            String name,
            long threadId,
            String threadName,
            long startNs,
            long endNs,
            int target,
            long bytes) {}

    @Override
    public void write(DataOutput out) throws IOException {
        out.writeUTF(source.file);
        out.writeUTF(source.host);
        out.writeUTF(source.clock);
        writeLongs(out, offset.atNs, offset.atLeastNs, offset.atMostNs);
        for (List<Event> list : List.of(events, unfinished)) {
            out.writeInt(list.size());
            for (Event event : list) {
                out.writeByte(event.category.ordinal());
                out.writeUTF(event.name);
                out.writeLong(event.threadId);
                out.writeUTF(event.threadName);
                writeLongs(out, event.startNs, event.endNs);
                out.writeInt(event.target);
                out.writeLong(event.bytes);
            }
        }
        writeLongs(out, dropped, longestDroppedNs);
    }

    static TraceBatch read(DataInput in) throws IOException {
        Category[] categories = Category.values();
        Reader<Event> event = _ -> new Event(
                readEnum(in, categories),
                in.readUTF(),
                in.readLong(),
                in.readUTF(),
                in.readLong(),
                in.readLong(),
                in.readInt(),
                in.readLong());
        return new TraceBatch(
                new Source(in.readUTF(), in.readUTF(), in.readUTF()),
                new ClockOffset(in.readLong(), in.readLong(), in.readLong()),
                readList(in, event),
                readList(in, event),
                in.readLong(),
                in.readLong());
    }
}
