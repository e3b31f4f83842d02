/** The table of settings, and their values from the file, the environment, system properties and code. */
package io.jshmem.runtime.settings;
