package dev.jolm.manager.source.catalog;

import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.GrpcCatalogClient;
import dev.jolm.registry.source.CatalogOrigin;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads a running catalog server, on each new connection and every 30 minutes. */
final class GrpcCatalogOriginReader implements CatalogOriginReader {
    private static final Duration REREAD = Duration.ofMinutes(30);

    private final GrpcCatalogClient client;
    private final Supplier<Instant> clock;
    private final Instant started;

    GrpcCatalogOriginReader(
            CatalogOrigin.Address origin, EgressPolicy egressPolicy, Supplier<Instant> clock, Runnable wake) {
        this.client = GrpcCatalogClient.connect(origin.address(), egressPolicy, wake);
        this.clock = clock;
        this.started = clock.get();
    }

    @Override
    public Optional<String> revision(CatalogSource source) {
        GrpcCatalogClient.State state = client.state();
        if (!state.error().isEmpty()) {
            throw new RegistryException(state.error());
        }
        return state.ready() ? Optional.of(state.connections() + "/" + periods()) : Optional.empty();
    }

    @Override
    public CatalogLoadResult load(CatalogSource source, String revision, DiskSpool spool) {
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
