/** A PE's probes, which feed the settings {@code stats} and {@code trace}, and Flight Recorder. */
package io.jshmem.runtime.profile;
