/**
 * Two-sided communication on top of the one-sided core: tagged messages, and sparse exchanges in which each PE names only
 * its destinations. Start at {@link io.jshmem.exchange.Messenger}.
 */
@NullMarked
package io.jshmem.exchange;

import org.jspecify.annotations.NullMarked;
