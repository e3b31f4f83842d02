package io.jshmem.bench.routines;

import static io.jshmem.bench.harness.Operation.noResult;

import io.jshmem.ReduceOp;
import io.jshmem.SymmetricArray;
import io.jshmem.Team;
import io.jshmem.bench.harness.Operation;
import io.jshmem.bench.harness.Run;
import io.jshmem.bench.harness.TimeReduction;
import io.jshmem.bench.harness.Trial;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Optional;

/** The trials of collectives that move data, each with the check of its result. They run on a team of the first PEs. */
final class CollectiveTrials<A extends SymmetricArray<A, ?>> {
    private final Run run;

    /** On a PE that is not a member, and so makes no call, this is the world team. */
    private final Team team;

    private final boolean member;
    private final int size;
    private final A source;
    private final A dest;

    /** The number of times that the source has been refilled. */
    private int turn;

    private Runnable fill = () -> {};

    private CollectiveTrials(Run run, Optional<Team> team, TrialBuffers<A> buffers) {
        this.run = run;
        this.team = team.orElse(run.shmem().world());
        this.member = team.isPresent();
        this.size = this.team.nPes();
        this.source = buffers.source();
        this.dest = buffers.dest();
    }

    /** Returns the trial of a routine, named without {@code shmem_}, on a team of the first {@code size} PEs. */
    static Trial of(Run run, String routine, Optional<Team> team, int size) {
        return allocate(run, routine, team, size).trial(routine);
    }

    /** Returns a trial that gives the slowest PE's time of single calls, each on a source that was just written. */
    static Trial untilLastPe(Run run, String routine) {
        CollectiveTrials<?> trials =
                allocate(run, routine, Optional.of(run.shmem().world()), run.nPes());
        return trials.trial(routine).batch(1).combine(TimeReduction.SLOWEST).before(() -> {
            trials.refill();
            run.shmem().barrierAll();
        });
    }

    private static CollectiveTrials<?> allocate(Run run, String routine, Optional<Team> team, int size) {
        long forAll = run.bytes() * size * (routine.equals("alltoalls") ? run.stride() : 1);
        long sourceBytes = routine.startsWith("alltoall") ? forAll : run.bytes();
        return new CollectiveTrials<>(
                run, team, TrialBuffers.of(run, sourceBytes, routine.endsWith("collect") ? forAll : sourceBytes));
    }

    private Trial trial(String routine) {
        int me = run.myPe();
        return switch (routine) {
            case "broadcast" -> moving(() -> checkParts(1, 0), noResult(i -> team.broadcast(dest, source, 0)));
            case "collect" -> moving(() -> checkParts(size, 0), i -> team.collect(dest, source));
            case "fcollect" -> moving(() -> checkParts(size, 0), noResult(i -> team.fcollect(dest, source)));
            case "alltoall" ->
                moving(() -> checkParts(size, me * run.bytes()), noResult(i -> team.alltoall(dest, source)));
            case "alltoalls" -> alltoalls();
            case "sum_inscan" ->
                reducing(ReduceOp.SUM, me + 1, noResult(i -> team.inclusiveScan(ReduceOp.SUM, dest, source)));
            case "sum_exscan" ->
                reducing(ReduceOp.SUM, me, noResult(i -> team.exclusiveScan(ReduceOp.SUM, dest, source)));
            default -> reduce(ReduceOp.valueOf(routine.replace("_reduce", "").toUpperCase(Locale.ROOT)));
        };
    }

    private Trial alltoalls() {
        int width = run.type().width();
        long stride = run.stride();
        long count = run.bytes() / width;
        Runnable check = () -> {
            MemorySegment memory = dest.localSegment();
            for (long element = 0; element < count * size; element++) {
                long from = (run.myPe() * count + element % count) * stride * width;
                TestPattern.check(run, memory, element * stride * width, seed((int) (element / count)), from, width);
            }
        };
        return moving(check, noResult(i -> team.alltoalls(dest, source, stride, stride, count)));
    }

    private Trial reduce(ReduceOp op) {
        ReduceOp typed = switch (op) {
            case MIN -> run.type().isUnsigned() ? ReduceOp.UNSIGNED_MIN : op;
            case MAX -> run.type().isUnsigned() ? ReduceOp.UNSIGNED_MAX : op;
            case PROD -> run.type().isComplex() ? ReduceOp.COMPLEX_PROD : op;
            default -> op;
        };
        return reducing(op, size, noResult(i -> team.reduce(typed, dest, source)));
    }

    private Trial moving(Runnable check, Operation call) {
        fill = () -> TestPattern.fill(source, seed(run.myPe()));
        return checked(check, call);
    }

    /** Verification makes two calls back to back, so that a call that returns too early corrupts a result. */
    private Trial checked(Runnable check, Operation call) {
        Runnable checkIfMember = member ? check : () -> {};
        return Trial.of(call)
                .onlyIf(member)
                .verify(calls -> checkIfMember.run())
                .verifyCalls(Transfer.verificationRounds(run) / 4, (round, calls) -> {
                    for (int twice = 0; twice < 2; twice++) {
                        refill();
                        calls.accept(1);
                        checkIfMember.run();
                    }
                });
    }

    private void refill() {
        turn++;
        fill.run();
    }

    private int seed(int pe) {
        return TestPattern.seed(run, pe, turn);
    }

    private void checkParts(int parts, long from) {
        for (int pe = 0; pe < parts; pe++) {
            TestPattern.check(run, dest.localSegment(), pe * run.bytes(), seed(pe), from, run.bytes());
        }
    }

    /** Returns a trial of a call that leaves the first {@code pes} PEs' operands, combined, in this PE's destination. */
    private Trial reducing(ReduceOp op, int pes, Operation call) {
        fill = () -> {
            for (long element = 0; element < source.length(); element++) {
                LocalElements.set(source, element, operand(run.myPe(), element));
            }
        };
        fill.run();
        dest.localSegment().fill((byte) 0x55);
        return checked(
                () -> {
                    for (long element = 0; element < dest.length(); element++) {
                        long expected = pes == 0 ? 0 : operand(0, element);
                        for (int pe = 1; pe < pes; pe++) {
                            expected = apply(op, expected, operand(pe, element));
                        }
                        LocalElements.check(run, dest, element, expected);
                    }
                },
                call);
    }

    /**
     * Two PEs have small numbers and the others 1, so that results are exact in every type, and change with each turn
     * under every operator. Imaginary parts are 0.
     */
    private long operand(int pe, long element) {
        if (run.type().isComplex() && element % 2 == 1) {
            return 0;
        }
        long place = (element + 1) % size;
        return place == pe ? 3 + 2 * ((element + turn) % 7) : (place + 1) % size == pe ? 1 - turn % 2 : 1;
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
