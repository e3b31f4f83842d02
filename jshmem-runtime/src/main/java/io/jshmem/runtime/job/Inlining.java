package io.jshmem.runtime.job;

import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps HotSpot from inlining the library's larger steps into each other. Otherwise it compiles the whole network anew under
 * each caller, and again after each deoptimization, which takes a fresh job three times the compiler time. A call costs
 * little beside these steps' system calls, copies and cache misses. One-sided calls on shared memory are inlined as ever.
 */
final class Inlining {
    static final List<String> OPTIONS = Stream.of(
                    Stream.of("quiet"),
                    // Each frame above a system call costs time, so the network is cut in few places.
                    never("io.jshmem.runtime.protocol.Sender", "send*", "quiet"),
                    never("io.jshmem.runtime.protocol.Engine", "round", "tick"),
                    never("io.jshmem.runtime.protocol.Link", "flush", "receive"),
                    never("io.jshmem.runtime.udp.Driver", "run"),
                    never("io.jshmem.runtime.udp.Sockets*", "poll"),
                    never("io.jshmem.runtime.tcp.*", "read", "write", "select"),
                    never("io.jshmem.runtime.core.*", "poll", "on*"),
                    never("io.jshmem.runtime.collective.*", "read", "write", "receive*", "on*"),
                    never("io.jshmem.runtime.aggregate.*", "flush", "onSent"),
                    never("io.jshmem.runtime.*", "findRun", "idleLong", "await*", "sync*"),
                    never("io.jshmem.runtime.core.Progress", "advance", "restart"),
                    never("io.jshmem.runtime.collective.Workspace", "idle"),
                    never("io.jshmem.runtime.protocol.Blocks", "copy"),
                    never("io.jshmem.runtime.collective.Combiner", "load", "fold*", "store", "combine"),
                    never("io.jshmem.runtime.collective.Gate", "enter"),
                    never("io.jshmem.runtime.collective.Kernels", "fold"),
                    never("io.jshmem.runtime.collective.CollectiveHeap", "agree", "*llocate", "free"),
                    never("io.jshmem.runtime.collective.TeamEngine", "split", "connect", "destroy", "release"),
                    never(
                            "io.jshmem.runtime.message.*",
                            "write",
                            "receive*",
                            "onSent",
                            "start*",
                            "move",
                            "pump",
                            "consume",
                            "admit",
                            "arrive",
                            "post",
                            "step",
                            "finish"),
                    never("io.jshmem.spi.shape.*", "run", "walk", "move"),
                    never("io.jshmem.spi.Memory", "copy", "*Any"))
            .flatMap(commands -> commands)
            .map("-XX:CompileCommand="::concat)
            .toList();

    private Inlining() {}

    private static Stream<String> never(String classes, String... methods) {
        return Stream.of(methods).map(method -> "dontinline," + classes + "::" + method);
    }
}
