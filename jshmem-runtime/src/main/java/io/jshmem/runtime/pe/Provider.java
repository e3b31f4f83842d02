package io.jshmem.runtime.pe;

import io.jshmem.runtime.boot.Bootstraps;
import io.jshmem.runtime.boot.ThreadBootstrap;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.PeCore;
import io.jshmem.spi.RuntimeProvider;
import java.util.Map;

/** What the API finds through the service loader. */
public final class Provider implements RuntimeProvider {
    @Override
    public PeCore start(Map<String, String> overrides) {
        Settings settings = Settings.load(overrides);
        Resources resources = new Resources();
        return Startup.run(settings, Bootstraps.open(settings, resources), resources);
    }

    @Override
    public ThreadJob threads(int nPes, Map<String, String> overrides) {
        Settings settings = Settings.load(overrides);
        ThreadBootstrap meeting = new ThreadBootstrap(nPes);
        return new ThreadJob() {
            @Override
            public PeCore start(int pe) {
                Resources resources = new Resources();
                return Startup.run(settings, meeting.join(pe, resources), resources);
            }

            @Override
            public void abort(String reason) {
                meeting.abort(reason);
            }
        };
    }
}
