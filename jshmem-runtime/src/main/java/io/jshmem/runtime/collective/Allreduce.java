package io.jshmem.runtime.collective;

/**
 * Allreduce within one group. Each element is either computed once and copied, or computed by two partners from the same
 * two operands, so all members end with the same bits.
 */
final class Allreduce {
    /** Slices start on cache lines, which also keeps complex pairs together. */
    private static final long SLICE_STEP = 64;

    private final CollectiveGroup group;
    private final CollectiveWorkspace work;

    /** The ranks below this power of two do the work; each of the others sends its data to one of them. */
    private final int workers;

    Allreduce(CollectiveGroup group) {
        this.group = group;
        this.work = group.work;
        this.workers = Integer.highestOneBit(group.size);
    }

    /** Returns where slice {@code index} of {@code slices} starts. */
    static long boundary(long bytes, int index, int slices) {
        return Math.min(bytes, Math.ceilDiv(bytes, SLICE_STEP * slices) * SLICE_STEP * index);
    }

    void run(ReductionAccumulator accumulator, long dest, long source, long bytes) {
        if (group.size == 1) {
            work.copy(dest, source, bytes);
        } else if (AlgorithmSelection.isDirect(group, bytes)) {
            direct(accumulator, dest, source, bytes);
        } else {
            for (long done = 0; done < bytes; done += CollectiveWorkspace.SEGMENT) {
                byMessages(
                        accumulator, dest + done, source + done, Math.min(CollectiveWorkspace.SEGMENT, bytes - done));
            }
        }
    }

    /** Each member reduces one slice of all sources and writes it to all dests. Nobody else touches that slice. */
    private void direct(ReductionAccumulator accumulator, long dest, long source, long bytes) {
        group.publish(source, dest);
        group.sync();
        long end = boundary(bytes, group.rank + 1, group.size);
        for (long at = boundary(bytes, group.rank, group.size); at < end; at += ReductionAccumulator.CHUNK) {
            int chunk = (int) Math.min(ReductionAccumulator.CHUNK, end - at);
            accumulator.load(group.heap(0), group.source(0) + at, chunk);
            for (int member = 1; member < group.size; member++) {
                accumulator.fold(group.heap(member), group.source(member) + at, chunk);
            }
            for (int member = 0; member < group.size; member++) {
                accumulator.store(group.heap(member), group.dest(member) + at, chunk);
            }
        }
        group.sync();
    }

    private void byMessages(ReductionAccumulator accumulator, long dest, long source, long bytes) {
        int rank = group.rank;
        if (rank >= workers) {
            group.send(rank - workers, source, bytes);
            group.receive(rank - workers, dest, bytes);
            return;
        }
        long current = source;
        boolean helped = rank + workers < group.size;
        if (helped) {
            swapAndCombine(accumulator, rank + workers, 0, 0, dest, source, bytes, false);
            current = dest;
        }
        if (AlgorithmSelection.halvesReduction(group, workers, bytes)) {
            halve(accumulator, dest, current, bytes);
        } else {
            for (int distance = 1; distance < workers; distance *= 2) {
                swapAndCombine(accumulator, rank ^ distance, current, bytes, dest, current, bytes, true);
                current = dest;
            }
        }
        if (helped) {
            group.send(rank + workers, dest, bytes);
        }
    }

    /** Rabenseifner's algorithm: a reduce-scatter by recursive halving, then an allgather by recursive doubling. */
    private void halve(ReductionAccumulator accumulator, long dest, long source, long bytes) {
        long current = source;
        for (int distance = workers / 2; distance > 0; distance /= 2) {
            int partner = group.rank ^ distance;
            long mine = start(bytes, group.rank, distance);
            swapAndCombine(
                    accumulator,
                    partner,
                    current + start(bytes, partner, distance),
                    length(bytes, partner, distance),
                    dest + mine,
                    current + mine,
                    length(bytes, group.rank, distance),
                    false);
            current = dest;
        }
        for (int distance = 1; distance < workers; distance *= 2) {
            int partner = group.rank ^ distance;
            group.exchange(
                    partner,
                    dest + start(bytes, group.rank, distance),
                    length(bytes, group.rank, distance),
                    partner,
                    dest + start(bytes, partner, distance),
                    length(bytes, partner, distance));
        }
    }

    /** Returns the start of the aligned run of {@code slices} slices that holds a rank's own. */
    private long start(long bytes, int rank, int slices) {
        return boundary(bytes, rank & -slices, workers);
    }

    private long length(long bytes, int rank, int slices) {
        return boundary(bytes, (rank & -slices) + slices, workers) - start(bytes, rank, slices);
    }

    /** Sends a range to the partner, and sets {@code dest} to {@code own} combined with what the partner sends. */
    private void swapAndCombine(
            ReductionAccumulator accumulator,
            int partner,
            long send,
            long sendBytes,
            long dest,
            long own,
            long bytes,
            boolean mirrored) {
        EagerChannel channel = group.channel(partner);
        if (bytes > 0 && channel.receivesEagerly(bytes) && channel.sendsEagerly(sendBytes)) {
            if (sendBytes > 0) {
                channel.send(work.heap, send, sendBytes);
            }
            accumulator.combine(work.heap, dest, own, channel.receive(bytes), bytes, mirrored);
            channel.release();
        } else {
            long scratch = work.scratch.atLeast(bytes);
            group.exchange(partner, send, sendBytes, partner, scratch, bytes);
            accumulator.combine(work.heap, dest, own, scratch, bytes, mirrored);
        }
    }
}
