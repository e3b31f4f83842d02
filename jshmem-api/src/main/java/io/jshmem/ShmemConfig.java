package io.jshmem;

import java.util.HashMap;
import java.util.Map;

/**
 * Settings given in code. They take precedence over system properties, the environment and the settings file. An
 * instance is immutable: each {@code with} method returns a new one. Names and values are checked at init.
 */
public final class ShmemConfig {
    private static final ShmemConfig DEFAULTS = new ShmemConfig(Map.of());

    private final Map<String, String> settings;

    private ShmemConfig(Map<String, String> settings) {
        this.settings = settings;
    }

    /** Returns the configuration that sets nothing. */
    public static ShmemConfig defaults() {
        return DEFAULTS;
    }

    /** Sets any setting by its name in {@code conf/jshmem.properties}, such as {@code udp.timeout}. */
    public ShmemConfig with(String name, String value) {
        Map<String, String> changed = new HashMap<>(settings);
        changed.put(name, value);
        return new ShmemConfig(Map.copyOf(changed));
    }

    /** Sets the size of each PE's symmetric heap. */
    public ShmemConfig withHeapSize(long bytes) {
        return with("heap.size", Long.toString(bytes));
    }

    /** Sets the transport: {@code auto}, {@code shm}, {@code net}, {@code tcp}, {@code udp} or {@code fabric}. */
    public ShmemConfig withTransport(String transport) {
        return with("transport", transport);
    }

    /** Turns on the detection of mismatched collectives, deadlocks and missing quiets. */
    public ShmemConfig withCheck(boolean check) {
        return with("check", Boolean.toString(check));
    }

    /** Returns what this configuration sets, by name. */
    Map<String, String> settings() {
        return settings;
    }

    @Override
    public String toString() {
        // Names only: a value may be the job's secret.
        return "ShmemConfig" + settings.keySet();
    }
}
