package io.jshmem.bench.harness;

/**
 * One timed call. Write it as a lambda that calls the library directly: a lambda that wraps other lambdas has one type
 * profile for all of them.
 */
@FunctionalInterface
public interface Operation {
    /**
     * Makes the call.
     *
     * @param i the call's number within its sample, from 0
     * @return something that depends on the call's result, so that the compiler cannot drop it; 0 if there is none
     */
    long call(int i);

    /** Returns {@code call} itself. This gives a lambda that has no result its type, and does not wrap it. */
    static Operation noResult(VoidOperation call) {
        return call;
    }

    /** An operation that has no result. The timed loop calls {@link #run} directly. */
    @FunctionalInterface
    interface VoidOperation extends Operation {
        void run(int i);

        @Override
        @SuppressWarnings("FunctionalInterfaceMethodChanged") // Both methods make the same call.
        default long call(int i) {
            run(i);
            return 0;
        }
    }
}
