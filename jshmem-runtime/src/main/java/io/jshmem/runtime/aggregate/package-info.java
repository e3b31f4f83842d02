/** Aggregators and remote calls: small items gather in batches, which travel as a team's messages, and go to a handler. */
package io.jshmem.runtime.aggregate;
