package io.jshmem.runtime.debug;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lists the JVM's virtual threads, through its thread containers. The only public way, a dump to a file, crashes JDK 25 when
 * one of them mounts or unmounts meanwhile (JDK-8364343).
 */
final class VirtualThreads {
    private final Object root;
    private final Method threads;
    private final Method children;

    private VirtualThreads() throws ReflectiveOperationException {
        Class<?> container = Class.forName("jdk.internal.vm.ThreadContainer");
        root = Class.forName("jdk.internal.vm.ThreadContainers")
                .getMethod("root")
                .invoke(null);
        threads = container.getMethod("threads");
        children = container.getMethod("children");
    }

    /** Returns nothing if the JVM does not export its containers, or does not track every thread in them. */
    static Optional<VirtualThreads> find() {
        try {
            return "false".equalsIgnoreCase(System.getProperty("jdk.trackAllThreads"))
                    ? Optional.empty()
                    : Optional.of(new VirtualThreads());
        } catch (ReflectiveOperationException notExported) {
            return Optional.empty();
        }
    }

    Stream<Thread> list() {
        return below(root).filter(Thread::isVirtual);
    }

    private Stream<Thread> below(Object container) {
        try {
            return Stream.concat(
                    ((Stream<?>) threads.invoke(container)).map(Thread.class::cast),
                    ((Stream<?>) children.invoke(container)).flatMap(this::below));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot list the JVM's virtual threads", e);
        }
    }
}
