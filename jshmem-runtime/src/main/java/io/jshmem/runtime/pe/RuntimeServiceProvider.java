package io.jshmem.runtime.pe;

import io.jshmem.runtime.job.bootstrap.BootstrapSelector;
import io.jshmem.runtime.job.bootstrap.ThreadBootstrap;
import io.jshmem.runtime.settings.Settings;
import io.jshmem.spi.PeCore;
import io.jshmem.spi.RuntimeProvider;
import java.util.Map;

/** What the API finds through the service loader. */
public final class RuntimeServiceProvider implements RuntimeProvider {
    @Override
    public PeCore start(Map<String, String> overrides) {
        Settings settings = Settings.load(overrides);
        NativeResources resources = new NativeResources();
        return PeStartup.run(settings, BootstrapSelector.open(settings, resources), resources);
    }

    @Override
    public ThreadJob threads(int nPes, Map<String, String> overrides) {
        Settings settings = Settings.load(overrides);
        ThreadBootstrap bootstrap = new ThreadBootstrap(nPes);
        return new ThreadJob() {
            @Override
            public PeCore start(int pe) {
                NativeResources resources = new NativeResources();
                return PeStartup.run(settings, bootstrap.join(pe, resources), resources);
            }

            @Override
            public void abort(String reason) {
                bootstrap.abort(reason);
            }
        };
    }
}
