package io.jshmem.runtime.debug;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lists the JVM's virtual threads, through its thread containers. The only public way, a dump to a file, crashes JDK 25 when
 * one of them mounts or unmounts meanwhile (JDK-8364343).
 */
final class VirtualThreads {
    /** The JDK looks through all executors for the children of each, so a listing's time grows with their square. */
    private static final int MOST_EXECUTORS = 500;

    private final Object root;
    private final Method threads;
    private final Method children;

    private VirtualThreads(Object root) throws ReflectiveOperationException {
        Class<?> container = Class.forName("jdk.internal.vm.ThreadContainer");
        this.root = root;
        threads = container.getMethod("threads");
        children = container.getMethod("children");
    }

    /** Returns nothing if the JVM does not export its containers, or does not track every thread in them. */
    static Optional<VirtualThreads> find() {
        try {
            Class<?> containers = Class.forName("jdk.internal.vm.ThreadContainers");
            return (boolean) containers.getMethod("trackAllThreads").invoke(null)
                    ? Optional.of(
                            new VirtualThreads(containers.getMethod("root").invoke(null)))
                    : Optional.empty();
        } catch (ReflectiveOperationException notExported) {
            return Optional.empty();
        }
    }

    boolean areQuickToList() {
        return ask(children, root).skip(MOST_EXECUTORS).findAny().isEmpty();
    }

    Stream<Thread> list() {
        return below(root).filter(Thread::isVirtual);
    }

    private Stream<Thread> below(Object container) {
        return Stream.concat(
                ask(threads, container).map(Thread.class::cast),
                ask(children, container).flatMap(this::below));
    }

    private static Stream<?> ask(Method method, Object container) {
        try {
            return (Stream<?>) method.invoke(container);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot list the JVM's virtual threads", e);
        }
    }
}
