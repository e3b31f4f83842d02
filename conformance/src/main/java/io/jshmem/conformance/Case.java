package io.jshmem.conformance;

import java.util.List;

/**
 * One behaviour, checked by every PE of a job of any size.
 *
 * @param name the area, a point and the behaviour, such as {@code rma.put}
 * @param routines the OpenSHMEM routine families whose results the case checks
 * @param body what each PE runs
 */
record Case(String name, List<String> routines, Body body) {
    /** The code of a case. It throws if a check fails. */
    @FunctionalInterface
    interface Body {
        void run(CasePe pe) throws Exception;
    }

    static Case of(String name, Body body, String... routines) {
        return new Case(name, List.of(routines), body);
    }
}
