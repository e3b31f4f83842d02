package io.jshmem.runtime.collective;

/** Prefix reductions within one group. */
final class Scan {
    private static final long PIECE = AlgorithmSelection.SCAN_PIECE;

    private final CollectiveGroup group;
    private final CollectiveWorkspace work;

    Scan(CollectiveGroup group) {
        this.group = group;
        this.work = group.work;
    }

    void run(ReductionAccumulator accumulator, long dest, long source, long bytes, boolean inclusive) {
        if (group.size == 1) {
            work.copy(dest, source, bytes);
        } else if (AlgorithmSelection.isDirect(group, bytes)) {
            direct(accumulator, dest, source, bytes, inclusive);
        } else {
            boolean pipelined = AlgorithmSelection.pipelinesScan(group, bytes);
            for (long done = 0; done < bytes; done += PIECE) {
                long piece = Math.min(PIECE, bytes - done);
                if (pipelined) {
                    pipeline(accumulator, dest + done, source + done, piece, inclusive);
                } else {
                    doubling(accumulator, dest + done, source + done, piece, inclusive);
                }
            }
        }
        if (!inclusive && group.rank == 0) {
            accumulator.fillWithIdentity(work.heap, dest, bytes);
        }
    }

    /** Each member scans one slice across all members. */
    private void direct(ReductionAccumulator accumulator, long dest, long source, long bytes, boolean inclusive) {
        group.publish(source, dest);
        group.sync();
        long end = Allreduce.boundary(bytes, group.rank + 1, group.size);
        for (long at = Allreduce.boundary(bytes, group.rank, group.size); at < end; at += ReductionAccumulator.CHUNK) {
            int chunk = (int) Math.min(ReductionAccumulator.CHUNK, end - at);
            accumulator.load(group.heap(0), group.source(0) + at, chunk);
            for (int member = 0; member < group.size; member++) {
                long from = group.source(member) + at;
                long to = group.dest(member) + at;
                if (inclusive) {
                    if (member > 0) {
                        accumulator.fold(group.heap(member), from, chunk);
                    }
                    accumulator.store(group.heap(member), to, chunk);
                } else if (member > 0) {
                    accumulator.foldAndStorePrevious(group.heap(member), from, to, chunk);
                }
            }
        }
        group.sync();
    }

    /** Each member takes the running total from the one before, and passes it on: every byte crosses each link once. */
    private void pipeline(ReductionAccumulator accumulator, long dest, long source, long bytes, boolean inclusive) {
        long before = work.scratch.atLeast(2 * PIECE);
        long total = source;
        if (group.rank > 0) {
            total = before + PIECE;
            group.receive(group.rank - 1, before, bytes);
            accumulator.combine(work.heap, total, before, source, bytes, false);
        }
        if (group.rank + 1 < group.size) {
            group.send(group.rank + 1, total, bytes);
        }
        work.copy(dest, inclusive ? total : before, bytes);
    }

    /** Hillis and Steele's scan, in log N steps. An exclusive scan then shifts the totals by one rank. */
    private void doubling(ReductionAccumulator accumulator, long dest, long source, long bytes, boolean inclusive) {
        long total = work.scratch.atLeast(2 * PIECE);
        long incoming = total + PIECE;
        work.copy(total, source, bytes);
        for (int distance = 1; distance < group.size; distance *= 2) {
            shift(distance, total, incoming, bytes);
            if (group.rank >= distance) {
                accumulator.combine(work.heap, total, incoming, total, bytes, false);
            }
        }
        if (inclusive) {
            work.copy(dest, total, bytes);
        } else {
            shift(1, total, dest, bytes);
        }
    }

    private void shift(int distance, long source, long dest, long bytes) {
        group.exchange(
                group.ahead(distance),
                source,
                group.rank + distance < group.size ? bytes : 0,
                group.ahead(group.size - distance),
                dest,
                group.rank >= distance ? bytes : 0);
    }
}
