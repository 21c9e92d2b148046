package dev.jolm.client.install;

import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.Channel;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.VisibleCatalog;
import dev.jolm.engine.subscription.NamespaceResolutionScope;
import dev.jolm.engine.subscription.SubscriptionResolver;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The install mode for a subscription request in an empty namespace, and its resolution, computed offline. */
public record InstallModeChoice(DefaultOperatorGroup placement, GroupResolutionOutcome outcome) {
    /** The most widely used first. */
    private static final List<InstallMode> PREFERENCE = List.of(
            InstallMode.AllNamespaces,
            InstallMode.OwnNamespace,
            InstallMode.SingleNamespace,
            InstallMode.MultiNamespace);

    /**
     * Picks the install mode that resolves to the newest release of the package with its dependencies. If no mode
     * resolves, the outcome says why.
     */
    public static InstallModeChoice of(Catalog catalog, SubscriptionRequest subscriptionRequest, String namespace) {
        List<InstallModeChoice> possible = PREFERENCE.stream()
                .map(mode -> in(DefaultOperatorGroup.of(mode, namespace), catalog, subscriptionRequest))
                .toList();
        return possible.stream()
                .filter(InstallModeChoice::isFeasible)
                .min(Comparator.comparingInt(
                        modeChoice -> releasesBehind(modeChoice.placement, catalog, subscriptionRequest)))
                .orElseGet(() -> mostRelevantFailure(possible, catalog, subscriptionRequest));
    }

    public boolean isFeasible() {
        return outcome instanceof GroupResolutionOutcome.Solved;
    }

    public static InstallModeChoice in(
            DefaultOperatorGroup operatorGroup, Catalog catalog, SubscriptionRequest subscriptionRequest) {
        var scope = NamespaceResolutionScope.standalone(
                operatorGroup.namespace(),
                VisibleCatalog.of(subscriptionRequest.catalog(), 0, catalog),
                null,
                Set.of(operatorGroup.mode()));
        var resolver = new SubscriptionResolver(
                scope, List.of(subscriptionRequest.subscription(operatorGroup.namespace())), List.of());
        return new InstallModeChoice(operatorGroup, resolver.resolve().get(0).outcome());
    }

    private static int releasesBehind(
            DefaultOperatorGroup operatorGroup, Catalog catalog, SubscriptionRequest subscriptionRequest) {
        List<Channel.Entry> chain = subscriptionRequest.channelIn(catalog).chain();
        return in(operatorGroup, catalog, subscriptionRequest.newest()).outcome.choices().stream()
                .filter(choice -> choice.bundle().packageName().equals(subscriptionRequest.packageName()))
                .map(choice -> chain.indexOf(choice.entry()))
                .findFirst()
                .orElse(chain.size());
    }

    /** Prefers a mode that the requested release supports, because that failure shows the real cause. */
    private static InstallModeChoice mostRelevantFailure(
            List<InstallModeChoice> failures, Catalog catalog, SubscriptionRequest subscriptionRequest) {
        Set<InstallMode> supported = catalog.find(subscriptionRequest.packageName())
                .flatMap(wanted -> wanted.bundle(subscriptionRequest.firstRelease(catalog)))
                .map(Bundle::needs)
                .map(needs -> subscriptionRequest.convert() ? needs.converted() : needs)
                .map(BundleClusterRequirements::installModes)
                .orElse(Set.of());
        return failures.stream()
                .filter(failure -> supported.contains(failure.placement.mode()))
                .findFirst()
                .orElse(failures.get(0));
    }
}
