package dev.jolm.manager.source.catalog;

import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.CatalogClient;
import dev.jolm.registry.source.CatalogOrigin;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads a running catalog server, on each new connection and every 30 minutes. */
final class AddressOriginReader implements OriginReader {
    private static final Duration REREAD = Duration.ofMinutes(30);

    private final CatalogClient client;
    private final Supplier<Instant> clock;
    private final Instant started;

    AddressOriginReader(
            CatalogOrigin.Address origin, EgressPolicy egressPolicy, Supplier<Instant> clock, Runnable wake) {
        this.client = CatalogClient.connect(origin.address(), egressPolicy, wake);
        this.clock = clock;
        this.started = clock.get();
    }

    @Override
    public Optional<String> revision(CatalogSource source) {
        CatalogClient.State state = client.state();
        if (!state.error().isEmpty()) {
            throw new RegistryException(state.error());
        }
        return state.ready() ? Optional.of(state.connections() + "/" + periods()) : Optional.empty();
    }

    @Override
    public LoadedCatalog load(CatalogSource source, String revision, DiskSpool spool) {
        return client.load(spool);
    }

    @Override
    public Optional<Duration> untilNextCheck(CatalogSource source) {
        return Optional.of(Duration.between(clock.get(), started.plus(REREAD.multipliedBy(periods() + 1))));
    }

    @Override
    public void describe(CatalogSource source, String loaded, CatalogSourceStatusBuilder status) {
        status.address(source.spec().address());
    }

    private long periods() {
        return Duration.between(started, clock.get()).dividedBy(REREAD);
    }

    @Override
    public void close() {
        client.close();
    }
}
