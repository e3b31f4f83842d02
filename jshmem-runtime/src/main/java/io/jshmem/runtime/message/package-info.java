/**
 * Two-sided messages on the byte core. A {@link io.jshmem.runtime.message.MessageEngine} carries a team's messages on numbered
 * channels; messengers, collectives on values and aggregators all use one.
 */
package io.jshmem.runtime.message;
