package dev.jolm.manager.v0.subscription;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceReason;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.ObjectReference;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Builds the part of a Subscription's status that reports the health of the catalogs visible to its namespace. */
final class CatalogHealthStatusBuilder {
    private static final SubscriptionConditionType TYPE = SubscriptionConditionType.CatalogSourcesUnhealthy;

    private CatalogHealthStatusBuilder() {}

    static List<Subscription.CatalogHealth> list(Subscription subscription, List<CatalogSource> sources, Instant now) {
        return sources.stream()
                .map(source -> subscription.status().catalogHealth().stream()
                        .filter(earlier -> earlier.catalogSourceRef().equals(ObjectReference.to(source))
                                && earlier.healthy() == isHealthy(source))
                        .findFirst()
                        .orElseGet(() -> new Subscription.CatalogHealth(
                                ObjectReference.to(source), isHealthy(source), KubeTimeFormat.format(now))))
                .toList();
    }

    static Condition condition(Subscription subscription, List<CatalogSource> sources) {
        if (sources.isEmpty()) {
            return Condition.of(
                    TYPE,
                    true,
                    SubscriptionReason.NoCatalogSourcesFound,
                    "targeted catalogsource " + subscription.catalog()
                            + " missing, and no other is visible to this namespace");
        }
        Optional<CatalogSource> targeted = sources.stream()
                .filter(source -> source.key().equals(subscription.catalog()))
                .findFirst();
        if (targeted.isEmpty()) {
            return unhealthy("targeted catalogsource " + subscription.catalog() + " missing");
        }
        if (!isHealthy(targeted.get())) {
            return unhealthy("targeted catalogsource " + subscription.catalog() + " unhealthy: "
                    + targeted.get().status().message());
        }
        List<ObjectKey> others = sources.stream()
                .filter(source -> !isHealthy(source))
                .map(Resource::key)
                .toList();
        return others.isEmpty()
                ? Condition.of(
                        TYPE,
                        false,
                        SubscriptionReason.AllCatalogSourcesHealthy,
                        "all available catalogsources are healthy")
                : unhealthy("other catalogsources are unhealthy (" + UntrustedTextFormatter.list(others, 5)
                        + "); this affects only dependencies that come from them");
    }

    private static boolean isHealthy(CatalogSource source) {
        return source.status().reason().isEmpty()
                || source.status().reason().equals(CatalogSourceReason.InvalidIntervalError.name());
    }

    private static Condition unhealthy(String message) {
        return Condition.of(TYPE, true, SubscriptionReason.UnhealthyCatalogSourceFound, message);
    }
}
