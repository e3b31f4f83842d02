package io.jshmem.runtime.debug;

import io.jshmem.runtime.core.PeerTable;
import io.jshmem.runtime.profile.CallSite;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Fills freed blocks with a pattern, and finds the writes to them that come through a segment or another context. */
final class UseAfterFreeDetector {
    private static final byte PATTERN = (byte) 0xDB;
    private static final MemorySegment EXPECTED =
            MemorySegment.ofArray(new byte[4096]).fill(PATTERN);

    /** Every freed block is checked once. The start of each recent block is checked again until it is reallocated. */
    private static final int KEPT_BLOCKS = 16;

    private static final long KEPT_BYTES = 64 << 10;

    private record Freed(long offset, long bytes, String site) {}

    private final PeerTable peers;
    private final List<Freed> blocks = new ArrayList<>();

    UseAfterFreeDetector(PeerTable peers) {
        this.peers = peers;
    }

    synchronized void onFree(long offset, long bytes) {
        peers.ownHeap().asSlice(offset, bytes).fill(PATTERN);
        blocks.add(new Freed(offset, bytes, CallSite.here()));
    }

    synchronized void onAllocate(long offset, long bytes) {
        blocks.removeIf(block -> block.offset < offset + bytes && offset < block.offset + block.bytes);
    }

    /** Aborts the job if a freed block has changed. */
    synchronized void compare() {
        for (Freed block : blocks) {
            for (long done = 0; done < block.bytes; done += EXPECTED.byteSize()) {
                long from = block.offset + done;
                long bytes = Math.min(EXPECTED.byteSize(), block.bytes - done);
                long changed = MemorySegment.mismatch(peers.ownHeap(), from, from + bytes, EXPECTED, 0, bytes);
                if (changed >= 0) {
                    throw peers.job.fail(
                            "use after free: a PE wrote to byte " + (done + changed) + " of a block that PE "
                                    + peers.myPe + " had freed in " + block.site
                                    + "\n  Look for a segment or a buffer that outlived it, or a context that was not quiet.");
                }
            }
        }
        blocks.subList(0, Math.max(0, blocks.size() - KEPT_BLOCKS)).clear();
        blocks.replaceAll(block -> new Freed(block.offset, Math.min(block.bytes, KEPT_BYTES), block.site));
    }
}
