/** The self-contained HTML page of a run or a comparison. Its template, style and script are resources here. */
package io.jshmem.bench.report;
