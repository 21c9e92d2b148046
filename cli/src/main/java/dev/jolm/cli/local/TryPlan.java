package dev.jolm.cli.local;

import static java.util.Comparator.comparing;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.source.PackageDependencies;
import dev.jolm.cli.terminal.ShellQuoting;
import dev.jolm.client.install.InstallModeChoice;
import dev.jolm.client.install.SubscriptionRequest;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code try} will install, resolved and validated without a cluster. */
record TryPlan(Catalog catalog, SubscriptionRequest wish, InstallModeChoice forecast) {
    static final ObjectKey CATALOG = new ObjectKey(LocalCluster.CATALOG_NAMESPACE, "try");

    /** @throws InputException if the requested package or release is missing from the source, or is invalid */
    static TryPlan of(
            LoadedCatalog loaded, String source, String packageName, String channel, String from, boolean convert) {
        Catalog catalog = loaded.catalog();
        List<CatalogProblem> errors = loaded.errors();
        if (packageName.isEmpty()) {
            refuse(errors.stream()
                    .filter(error -> catalog.find(error.packageName()).isEmpty()));
        }
        CatalogPackage wanted = SubscriptionRequest.choosePackage(catalog, packageName, source);
        SubscriptionRequest subscriptionRequest;
        try {
            subscriptionRequest =
                    SubscriptionRequest.of(CATALOG, wanted, channel, from).converting(convert);
        } catch (InputException absent) {
            refuse(errors.stream().filter(error -> error.packageName().equals(wanted.name())));
            throw absent;
        }
        // Otherwise an author whose new release is invalid would see the previous one succeed.
        Version first = wanted.bundle(subscriptionRequest.firstRelease(catalog))
                .orElseThrow()
                .version();
        refuse(errors.stream()
                .filter(error -> error.packageName().equals(wanted.name()) && !isInOlderRelease(error, first)));
        InstallModeChoice modeChoice =
                InstallModeChoice.of(catalog, subscriptionRequest, LocalCluster.OPERATOR_NAMESPACE);
        if (!modeChoice.isFeasible()) {
            refuse(errors.stream().filter(error -> !error.packageName().equals(wanted.name())));
        }
        return new TryPlan(catalog, subscriptionRequest, modeChoice);
    }

    /** The directory name is the only source for the version of an unreadable bundle. */
    private static boolean isInOlderRelease(CatalogProblem error, Version first) {
        return Stream.of(error.location().file().split("/"))
                .filter(folder -> folder.contains("."))
                .flatMap(folder -> Version.tolerant(folder).stream())
                .reduce((outer, inner) -> inner)
                .filter(version -> version.compareTo(first) < 0)
                .isPresent();
    }

    private static void refuse(Stream<CatalogProblem> errors) {
        errors.findFirst().ifPresent(error -> {
            throw new InputException(error.location(), error.message());
        });
    }

    /** Whether the package has a dependency but is the only package in its source. */
    boolean lacksDependencies() {
        Bundle first = catalog.find(wish.packageName())
                .flatMap(found -> found.bundle(wish.firstRelease(catalog)))
                .orElseThrow();
        PackageDependencies needs = PackageDependencies.of(List.of(first));
        return catalog.packages().size() == 1
                && !(needs.packages().isEmpty() && needs.apis().isEmpty());
    }

    /** Authors often add a release to a non-default channel, and would not notice that it is not tested. */
    Optional<String> newerChannel() {
        CatalogPackage wanted = catalog.find(wish.packageName()).orElseThrow();
        Comparator<Channel> byHead = comparing(
                channel -> wanted.bundle(channel.head().name()).orElseThrow().version());
        Channel followed = wanted.channel(wish.channel()).orElseThrow();
        return wanted.channels().values().stream()
                .filter(other -> byHead.compare(other, followed) > 0)
                .max(byHead)
                .map(other -> "A newer release, " + other.head().name()
                        + ", is in another channel; to try that, add --channel " + ShellQuoting.quote(other.name()));
    }

    String head() {
        return wish.newest().firstRelease(catalog);
    }
}
