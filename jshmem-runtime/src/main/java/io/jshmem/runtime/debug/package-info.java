/** The settings {@code check} and {@code stats}: wrappers around teams, contexts and waits, absent when they are off. */
package io.jshmem.runtime.debug;
