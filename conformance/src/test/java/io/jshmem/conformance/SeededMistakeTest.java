package io.jshmem.conformance;

import static io.jshmem.ReduceOp.MAX;
import static io.jshmem.ReduceOp.SUM;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.Pending;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLock;
import io.jshmem.SymmetricLongArray;
import io.jshmem.Team;
import io.jshmem.aggregate.LongAggregator;
import io.jshmem.exchange.Messenger;
import io.jshmem.exchange.Payload;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random correct programs raise no alarm. With one mistake on one PE, each ends with the message for that mistake. */
@Timeout(40)
@Tag("system")
class SeededMistakeTest {
    private static final int STEPS = 30;

    /** A PE's view of one step. {@code wrong} holds on the one PE that makes the mistake. */
    private record Turn(
            Shmem shmem, SymmetricLongArray data, SymmetricLongArray flag, int number, int length, boolean wrong) {
        Team world() {
            return shmem.world();
        }

        int next() {
            return (shmem.myPe() + 1) % shmem.nPes();
        }

        long[] values() {
            long[] values = new long[length];
            Arrays.fill(values, number);
            return values;
        }

        void expectValues() {
            Expect.equal(values(), data.slice(0, length).toArray(), "the data of step " + number);
        }
    }

    private enum Step {
        OPERATOR(false, "reduce SUM", "reduce MAX") {
            @Override
            void run(Turn turn) {
                Expect.equal(turn.shmem.nPes(), turn.world().reduce(turn.wrong ? MAX : SUM, 1L), "the sum");
            }
        },
        TYPE(false, "1 longs", "1 doubles") {
            @Override
            void run(Turn turn) {
                double sum = turn.wrong
                        ? turn.world().reduce(SUM, 1.0)
                        : turn.world().reduce(SUM, 1L);
                Expect.equal(turn.shmem.nPes(), (long) sum, "the sum");
            }
        },
        LENGTH(false, "different collective calls", "reduce MAX of") {
            @Override
            void run(Turn turn) {
                SymmetricLongArray part = turn.data.slice(0, turn.length + (turn.wrong ? 1 : 0));
                turn.world().reduce(MAX, part, part);
            }
        },
        ROOT(false, "from root 0", "from root 1") {
            @Override
            void run(Turn turn) {
                SymmetricLongArray part = turn.data.slice(0, turn.length);
                part.fill(turn.shmem.myPe() == 0 ? turn.number : -1);
                turn.world().broadcast(part, part, turn.wrong ? 1 : 0);
                if (!turn.wrong) {
                    turn.expectValues();
                }
            }
        },
        HEAP_CALL(false, "collective allocation (allocate)", "barrier") {
            @Override
            void run(Turn turn) {
                if (!turn.wrong) {
                    turn.shmem.heap().free(turn.shmem.heap().allocateInts(turn.length));
                }
            }
        },
        SPLIT(false, "team split", "barrier") {
            @Override
            void run(Turn turn) {
                if (!turn.wrong) {
                    turn.world().split(0, 0).destroy();
                }
            }
        },
        LOCK(false, "finalized while it held a lock") {
            @Override
            @SuppressWarnings("LockNotBeforeTry") // The mistake is to keep the lock.
            void run(Turn turn) {
                SymmetricLock lock = turn.shmem.heap().allocateLock();
                if (turn.wrong) {
                    lock.lock();
                }
                turn.shmem.barrierAll();
                if (turn.wrong) {
                    turn.shmem.close();
                }
                lock.lock();
                lock.unlock();
            }
        },
        TEAM(false, "finalized while PE", "waits for it in a collective") {
            @Override
            void run(Turn turn) {
                Team team = turn.world().split(0, 0);
                if (turn.wrong) {
                    turn.shmem.close();
                }
                team.barrier();
            }
        },
        EXCEPTION(false, "no input file") {
            @Override
            void run(Turn turn) {
                try (Shmem again = Shmem.init()) {
                    if (turn.wrong) {
                        throw new IllegalStateException("no input file");
                    }
                    turn.flag.put(0, turn.number, (again.myPe() + 1) % again.nPes());
                    turn.flag.waitUntil(0, Cmp.EQ, turn.number);
                }
            }
        },
        FENCE(true, "missing fence", "wrote in SymmetricArray.put at", "read that in SymmetricArray.toArray at") {
            @Override
            void run(Turn turn) {
                turn.data.put(0, turn.values(), 0, turn.length, turn.next());
                if (!turn.wrong) {
                    turn.shmem.fence();
                }
                turn.flag.put(0, turn.number, turn.next());
                turn.flag.waitUntil(0, Cmp.EQ, turn.number);
                turn.expectValues();
            }
        },
        QUIET(true, "missing quiet", "entered a sync", "wrote in SymmetricLongArray.atomicSet at") {
            @Override
            void run(Turn turn) {
                turn.data.atomicSet(0, turn.number, turn.next());
                if (!turn.wrong) {
                    turn.shmem.quiet();
                }
                turn.world().reduce(SUM, 1L);
                Expect.equal(turn.number, turn.data.getLocal(0), "the element");
            }
        },
        SOURCE(true, "source of a nonblocking put", "It started SymmetricArray.putNbi at") {
            @Override
            void run(Turn turn) {
                long[] source = turn.values();
                turn.data.putNbi(0, source, 0, turn.length, turn.next());
                if (!turn.wrong) {
                    turn.shmem.quiet();
                }
                source[turn.length - 1] = 0;
                turn.shmem.barrierAll();
                turn.expectValues();
            }
        },
        DESTINATION(true, "result of a nonblocking call", "It started SymmetricArray.getNbi at") {
            @Override
            void run(Turn turn) {
                turn.data.slice(turn.length, turn.length).fill(turn.number);
                turn.shmem.barrierAll();
                turn.data.getNbi(turn.length, turn.data, 0, turn.length, turn.next());
                if (!turn.wrong) {
                    turn.shmem.quiet();
                }
                turn.expectValues();
            }
        },
        STALE_SEGMENT(true, "use after free", "had freed in SymmetricHeap.free at") {
            @Override
            void run(Turn turn) {
                SymmetricLongArray array = turn.shmem.heap().allocateLongs(turn.length);
                MemorySegment memory = array.segmentAt(turn.next()).orElse(array.localSegment());
                turn.shmem.heap().free(array);
                if (turn.wrong) {
                    memory.set(ValueLayout.JAVA_LONG, 0, 1);
                }
            }
        },
        OPEN_CONTEXT(true, "use after free", "quiet its context first") {
            @Override
            void run(Turn turn) {
                SymmetricLongArray array = turn.shmem.heap().allocateLongs(turn.length);
                try (Context context = turn.shmem.createContext()) {
                    array.on(context).getNbi(0, turn.values(), 0, turn.length, turn.next());
                    if (!turn.wrong) {
                        context.quiet();
                    }
                    turn.shmem.heap().free(array);
                }
            }
        },
        MESSAGE(true, "deadlock", "waits in Messenger.receive at", "a message with tag 5") {
            @Override
            void run(Turn turn) {
                Messenger messenger = Messenger.create(turn.shmem);
                messenger.send(Payload.of(turn.values()), turn.wrong ? 6 : 5, turn.next());
                messenger.receive(5, Messenger.ANY);
                messenger.destroy();
            }
        },
        DRAIN(true, "deadlock", "Aggregator.drain at") {
            @Override
            void run(Turn turn) {
                LongAggregator counter = LongAggregator.create(turn.world(), (_, _) -> {});
                counter.push(1, turn.next());
                if (turn.wrong) {
                    turn.flag.waitUntil(0, Cmp.LT, 0);
                }
                counter.drain();
                counter.close();
            }
        },
        BACKGROUND(true, "deadlock", "MappedRequest.await at") {
            @Override
            void run(Turn turn) {
                if (turn.wrong) {
                    turn.flag.waitUntil(0, Cmp.LT, 0);
                }
                turn.world().startBarrier().await();
            }
        };

        final boolean needsCheck;
        final String words;

        Step(boolean needsCheck, String... words) {
            this.needsCheck = needsCheck;
            this.words = String.join("|", words);
        }

        abstract void run(Turn turn);
    }

    /** Runs the program of a seed. With a {@code mistake}, one step is of that kind and one PE gets it wrong. */
    private static void run(long seed, String settings, Optional<Step> mistake) {
        Shmem.runThreads(3, Jobs.config("heap.size=1m " + settings), shmem -> {
            SplittableRandom random = new SplittableRandom(seed);
            int faultyStep = random.nextInt(1, STEPS);
            boolean faultyPe = random.nextInt(shmem.nPes()) == shmem.myPe();
            SymmetricLongArray data = shmem.heap().allocateLongs(10_000);
            SymmetricLongArray flag = shmem.heap().allocateLongs(1);
            for (int number = 1; number <= STEPS; number++) {
                Step step = Step.values()[random.nextInt(Step.values().length)];
                int length = random.nextInt(1, random.nextBoolean() ? 8 : 5000);
                boolean faulty = mistake.isPresent() && number == faultyStep;
                (faulty ? mistake.get() : step).run(new Turn(shmem, data, flag, number, length, faulty && faultyPe));
                shmem.barrierAll();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=shm", "transport=shm check=true", "shm.groups=2,1", "shm.groups=2,1 check=true"})
    void correctProgramsRaiseNoAlarm(String settings) {
        for (long seed = 0; seed < 5; seed++) {
            long chosen = seed;
            assertThatCode(() -> run(chosen, settings, Optional.empty()))
                    .as("seed %d", seed)
                    .doesNotThrowAnyException();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMistakeIsNamedOnSharedMemory(Step mistake) {
        expectMessage(mistake, mistake.ordinal(), "transport=shm");
    }

    @ParameterizedTest
    @EnumSource
    void aMistakeIsNamedOverTheNetwork(Step mistake) {
        expectMessage(mistake, 100 + mistake.ordinal(), "transport=net");
    }

    /** The worker compares call histories every 1.6 s, and the thread that awaits it must not take those reads for progress. */
    @Test
    void aDeadlockIsFoundWhileAWorkerWaitsOnTheNetwork() {
        assertThatThrownBy(() -> Shmem.runThreads(
                        3, Jobs.config("heap.size=1m transport=net check=true stall.seconds=3"), shmem -> {
                            SymmetricLongArray flag = shmem.heap().allocateLongs(1);
                            if (shmem.myPe() == 1) {
                                flag.waitUntil(0, Cmp.LT, 0);
                            }
                            Pending<?> barrier = shmem.world().startBarrier();
                            Thread.sleep(50);
                            barrier.await();
                        }))
                .hasMessageContaining("deadlock");
    }

    private static void expectMessage(Step mistake, long seed, String settings) {
        assertThatThrownBy(() -> run(
                        seed,
                        settings + (mistake.needsCheck ? " check=true stall.seconds=1" : ""),
                        Optional.of(mistake)))
                .hasMessageContainingAll(mistake.words.split("\\|"));
    }
}
