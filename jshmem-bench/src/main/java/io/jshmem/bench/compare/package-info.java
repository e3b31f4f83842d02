/** {@code jshmemrun compare}: reads result files and other suites' output, and pairs like with like. */
package io.jshmem.bench.compare;
