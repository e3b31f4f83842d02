package io.jshmem.runtime.job.launch;

import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps HotSpot from inlining the library's larger methods into each other. Otherwise it compiles the whole network
 * path again for each caller, and again after each deoptimization, which triples the compilation time of a new job. A
 * call costs little compared with these methods' system calls, copies and cache misses. One-sided calls on shared
 * memory are still inlined.
 */
final class JitInliningOptions {
    /**
     * C2 adds up the past deoptimizations of every method that it inlines, and at 100 stops inlining by type. The JDK's code for
     * segments has had a few in most programs, so a loop with eight accesses through a local view would make real calls.
     */
    private static final String TRAP_LIMIT = "-XX:PerMethodTrapLimit=2000";

    private static final List<String> COMMANDS = Stream.of(
                    Stream.of("quiet"),
                    // This code runs once for a whole batch, so optimizing it repays the compiler's time only much
                    // later.
                    Stream.of("aggregate", "message")
                            .map(name -> "CompileThresholdScaling,io.jshmem.runtime." + name + ".*::*,6.0"),
                    // Each stack frame above a system call costs time, so only a few methods of the network are listed.
                    never("io.jshmem.runtime.network.protocol.OperationSender", "send*", "quiet"),
                    never("io.jshmem.runtime.network.protocol.ProtocolEngine", "round", "tick"),
                    never("io.jshmem.runtime.network.protocol.PeerLink", "flush", "receive"),
                    never("io.jshmem.runtime.network.udp.AeronDriver", "run"),
                    never("io.jshmem.runtime.network.udp.UdpSocketPoller*", "poll"),
                    never("io.jshmem.runtime.network.tcp.*", "read", "write", "select"),
                    never("io.jshmem.runtime.core.*", "poll", "on*"),
                    never("io.jshmem.runtime.profile.CallTally", "on*"),
                    never("io.jshmem.runtime.profile.ThreadProfile", "*Wait"),
                    // Inlined into each other, these take C2 a second, during which a PE has no core.
                    never("io.jshmem.spi.Memory", "copy"),
                    never("io.jshmem.spi.ArrayCopy*", "read", "write"),
                    never("io.jshmem.aggregate.*", "handleItems"),
                    never("io.jshmem.runtime.aggregate.*", "push", "transfer", "renew", "send"),
                    never("io.jshmem.runtime.message.MessageEngine", "trySend", "start"),
                    never("io.jshmem.runtime.message.*", "sendEagerly", "consume"),
                    never("io.jshmem.runtime.collective.*", "read", "write", "receive*"),
                    never("io.jshmem.runtime.team.*", "read", "on*"),
                    never("io.jshmem.runtime.*", "findRun", "idleLong", "await*", "sync*"),
                    never("io.jshmem.runtime.core.ProgressEngine", "advance", "restart"),
                    never("io.jshmem.runtime.collective.CollectiveWorkspace", "idle"),
                    never("io.jshmem.runtime.network.protocol.StridedCursor", "copy"),
                    never("io.jshmem.runtime.collective.ReductionAccumulator", "load", "fold*", "store", "combine"),
                    never("io.jshmem.runtime.core.AccumulateKernels", "add*", "combineEach"),
                    never("io.jshmem.runtime.team.CollectiveGuard", "enter"),
                    never("io.jshmem.runtime.collective.ReductionKernels", "fold"),
                    never("io.jshmem.runtime.team.CollectiveAllocator", "agree", "*llocate", "free"),
                    never("io.jshmem.runtime.team.TeamEngine", "split", "connect", "destroy", "release"),
                    never("io.jshmem.spi.shape.*", "run", "walk", "move"))
            .flatMap(commands -> commands)
            .map("-XX:CompileCommand="::concat)
            .toList();

    static final List<String> OPTIONS =
            Stream.concat(Stream.of(TRAP_LIMIT), COMMANDS.stream()).toList();

    private JitInliningOptions() {}

    private static Stream<String> never(String classes, String... methods) {
        return Stream.of(methods).map(method -> "dontinline," + classes + "::" + method);
    }
}
