/**
 * Many small items for many PEs: aggregators, which hand each item to a handler on the PE that it is for, and remote
 * calls, which also bring an answer back.
 *
 * <h2>What holds for all of them</h2>
 *
 * <ul>
 *   <li>{@code create} and {@code drain} are collective on the team, and PE numbers are the team's.
 *   <li>Items gather for each destination. Each is handled there exactly once, and those from one PE to another in the
 *       order pushed. A PE may push to itself, and any thread may push.
 *   <li>A PE's handlers, of all its aggregators, run one at a time, on a thread that is inside {@code push}, {@code call},
 *       {@code progress}, {@code drain}, a {@link io.jshmem.Pending#await}, a remote call's {@code test}, a messenger's
 *       exchange, scatter or gather, a barrier or a sync, a collective allocation, or finalize.
 *       So a handler needs no lock for data that only that thread uses otherwise. Waiting for a distributed array's ghost
 *       cells or get runs no handlers.
 *   <li>Any other blocking collective runs handlers once every PE waits, in a collective or for handlers, and nothing moves.
 *   <li>A handler may push and call, and is never entered again from within itself. It must not wait for an answer, drain,
 *       or call a collective. A push may wait for handlers, so push while holding no lock that a handler takes.
 *   <li>What an aggregator's handler throws comes out of the call that ran it. If that is a blocking collective, the job
 *       cannot go on.
 *   <li>{@code drain} returns on every member when every item has been handled, those that handlers pushed included. No item
 *       pushed after it is handled within it.
 *   <li>{@code close} waits for nobody. If any item or call was never handled, the job fails at finalize, so drain first. To
 *       abandon them on purpose, call {@code discard} on every member.
 * </ul>
 */
@NullMarked
package io.jshmem.aggregate;

import org.jspecify.annotations.NullMarked;
