/** The result file: its model, the names of the timed regions, and its JSON and CSV forms. */
package io.jshmem.bench.result;
