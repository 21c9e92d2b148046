package dev.jolm.admin.install;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.ClusterNeeds;
import dev.jolm.model.api.InstallMode;
import dev.jolm.planner.subscription.NamespaceScope;
import dev.jolm.planner.subscription.SubscriptionResolver;
import dev.jolm.resolver.Outcome;
import dev.jolm.resolver.VisibleCatalog;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** What a wish would install in an empty namespace, worked out with no cluster. */
public record Forecast(Placement placement, Outcome outcome) {
    /** The most widely used first. */
    private static final List<InstallMode> PREFERENCE = List.of(
            InstallMode.AllNamespaces,
            InstallMode.OwnNamespace,
            InstallMode.SingleNamespace,
            InstallMode.MultiNamespace);

    /**
     * Picks an install mode that the package and its dependencies all support: of those in which the wish can be met,
     * the one that allows the newest release. If there is none, the outcome says why.
     */
    public static Forecast of(Catalog catalog, Wish wish, String namespace) {
        List<Forecast> possible = PREFERENCE.stream()
                .map(mode -> in(Placement.of(mode, namespace), catalog, wish))
                .toList();
        return possible.stream()
                .filter(Forecast::isFeasible)
                .min(Comparator.comparingInt(forecast -> releasesBehind(forecast.placement, catalog, wish)))
                .orElseGet(() -> likeliest(possible, catalog, wish));
    }

    public boolean isFeasible() {
        return outcome instanceof Outcome.Solved;
    }

    public static Forecast in(Placement placement, Catalog catalog, Wish wish) {
        var scope = NamespaceScope.standalone(
                placement.namespace(), VisibleCatalog.of(wish.catalog(), 0, catalog), null, Set.of(placement.mode()));
        var resolver = new SubscriptionResolver(scope, List.of(wish.subscription(placement.namespace())), List.of());
        return new Forecast(placement, resolver.resolve().get(0).outcome());
    }

    private static int releasesBehind(Placement placement, Catalog catalog, Wish wish) {
        List<Channel.Entry> chain = wish.channelIn(catalog).chain();
        return in(placement, catalog, wish.newest()).outcome.choices().stream()
                .filter(choice -> choice.bundle().packageName().equals(wish.packageName()))
                .map(choice -> chain.indexOf(choice.entry()))
                .findFirst()
                .orElse(chain.size());
    }

    /** In a mode that the wanted release supports, the failure names the real obstacle. */
    private static Forecast likeliest(List<Forecast> failures, Catalog catalog, Wish wish) {
        Set<InstallMode> supported = catalog.find(wish.packageName())
                .flatMap(wanted -> wanted.bundle(wish.firstRelease(catalog)))
                .map(Bundle::needs)
                .map(needs -> wish.convert() ? needs.converted() : needs)
                .map(ClusterNeeds::installModes)
                .orElse(Set.of());
        return failures.stream()
                .filter(failure -> supported.contains(failure.placement.mode()))
                .findFirst()
                .orElse(failures.get(0));
    }
}
