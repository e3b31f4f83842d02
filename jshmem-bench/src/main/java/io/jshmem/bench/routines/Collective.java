package io.jshmem.bench.routines;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricArray;
import io.jshmem.Team;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.Trial;
import java.lang.foreign.MemorySegment;

/** The trials of collectives that move data, on the world team, each with the check of its result. */
final class Collective<A extends SymmetricArray<A, ?>> {
    private final Run run;
    private final Team world;
    private final A source;
    private final A dest;

    private Collective(Run run, Buffers<A> buffers) {
        this.run = run;
        this.world = run.shmem().world();
        this.source = buffers.source();
        this.dest = buffers.dest();
    }

    /** Allocates a source and a destination of so many times the row's size. */
    static Collective<?> of(Run run, long sourceParts, long destParts) {
        return new Collective<>(run, Buffers.of(run, run.bytes() * sourceParts, run.bytes() * destParts));
    }

    Trial broadcast() {
        return Trial.of(i -> {
                    world.broadcast(dest, source, 0);
                    return 0;
                })
                .verify(calls -> checkParts(1, 0));
    }

    Trial collect() {
        return Trial.of(i -> world.collect(dest, source)).verify(calls -> checkParts(run.nPes(), 0));
    }

    Trial fcollect() {
        return Trial.of(i -> {
                    world.fcollect(dest, source);
                    return 0;
                })
                .verify(calls -> checkParts(run.nPes(), 0));
    }

    Trial alltoall() {
        return Trial.of(i -> {
                    world.alltoall(dest, source);
                    return 0;
                })
                .verify(calls -> checkParts(run.nPes(), run.myPe() * run.bytes()));
    }

    Trial alltoalls() {
        int width = run.type().width();
        long stride = run.stride();
        long count = run.bytes() / width;
        return Trial.of(i -> {
                    world.alltoalls(dest, source, stride, stride, count);
                    return 0;
                })
                .verify(calls -> {
                    MemorySegment memory = dest.localSegment();
                    for (long element = 0; element < count * run.nPes(); element++) {
                        long from = (run.myPe() * count + element % count) * stride * width;
                        Payload.check(run, memory, element * stride * width, (int) (element / count), from, width);
                    }
                });
    }

    Trial reduce(ReduceOp op) {
        ReduceOp typed = forType(op);
        return folding(op, run.nPes(), i -> {
            world.reduce(typed, dest, source);
            return 0;
        });
    }

    Trial inclusiveSum() {
        return folding(ReduceOp.SUM, run.myPe() + 1, i -> {
            world.inclusiveScan(ReduceOp.SUM, dest, source);
            return 0;
        });
    }

    Trial exclusiveSum() {
        return folding(ReduceOp.SUM, run.myPe(), i -> {
            world.exclusiveScan(ReduceOp.SUM, dest, source);
            return 0;
        });
    }

    private void checkParts(int parts, long from) {
        for (int pe = 0; pe < parts; pe++) {
            Payload.check(run, dest.localSegment(), pe * run.bytes(), pe, from, run.bytes());
        }
    }

    private ReduceOp forType(ReduceOp op) {
        return switch (op) {
            case MIN -> run.type().isUnsigned() ? ReduceOp.UNSIGNED_MIN : op;
            case MAX -> run.type().isUnsigned() ? ReduceOp.UNSIGNED_MAX : op;
            case PROD -> run.type().isComplex() ? ReduceOp.COMPLEX_PROD : op;
            default -> op;
        };
    }

    /** Returns a trial of a call that leaves the first {@code pes} PEs' operands, combined, in this PE's destination. */
    private Trial folding(ReduceOp op, int pes, Operation call) {
        for (long element = 0; element < source.length(); element++) {
            Elements.set(source, element, operand(run.myPe(), element));
            Elements.set(dest, element, -1);
        }
        return Trial.of(call).verify(calls -> {
            for (long element = 0; element < dest.length(); element++) {
                long expected = pes == 0 ? 0 : operand(0, element);
                for (int pe = 1; pe < pes; pe++) {
                    expected = apply(op, expected, operand(pe, element));
                }
                Elements.check(run, dest, element, expected);
            }
        });
    }

    /** One PE has a small odd number and the others 1, so that results are exact in every type. Imaginary parts are 0. */
    private long operand(int pe, long element) {
        if (run.type().isComplex() && element % 2 == 1) {
            return 0;
        }
        return (element + 1) % run.nPes() == pe ? 3 + 2 * (element % 7) : 1;
    }

    private static long apply(ReduceOp op, long left, long right) {
        return switch (op) {
            case SUM -> left + right;
            case PROD, COMPLEX_PROD -> left * right;
            case MIN, UNSIGNED_MIN -> Math.min(left, right);
            case MAX, UNSIGNED_MAX -> Math.max(left, right);
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
        };
    }
}
