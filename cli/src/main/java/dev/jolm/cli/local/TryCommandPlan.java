package dev.jolm.cli.local;

import static java.util.Comparator.comparing;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.source.PackageDependencies;
import dev.jolm.cli.terminal.ShellQuoting;
import dev.jolm.client.install.InstallModeChoice;
import dev.jolm.client.install.SubscriptionRequest;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code try} will install, resolved and validated without a cluster. */
record TryCommandPlan(Catalog catalog, SubscriptionRequest request, InstallModeChoice forecast) {
    static final ObjectKey CATALOG = new ObjectKey(SandboxWithManager.CATALOG_NAMESPACE, "try");

    /** @throws InputException if the requested package or release is missing from the source, or is invalid */
    static TryCommandPlan of(
            CatalogLoadResult loaded, String source, String packageName, String channel, String from, boolean convert) {
        Catalog catalog = loaded.catalog();
        List<CatalogProblem> errors = loaded.errors();
        if (packageName.isEmpty()) {
            reject(errors.stream()
                    .filter(error -> catalog.find(error.packageName()).isEmpty()));
        }
        CatalogPackage wanted = SubscriptionRequest.choosePackage(catalog, packageName, source);
        SubscriptionRequest subscriptionRequest;
        try {
            subscriptionRequest =
                    SubscriptionRequest.of(CATALOG, wanted, channel, from).converting(convert);
        } catch (InputException absent) {
            reject(errors.stream().filter(error -> error.packageName().equals(wanted.name())));
            throw absent;
        }
        // Otherwise an author whose new release is invalid would see the previous one succeed.
        Version first = wanted.bundle(subscriptionRequest.firstRelease(catalog))
                .orElseThrow()
                .version();
        reject(errors.stream()
                .filter(error -> error.packageName().equals(wanted.name()) && !isInOlderRelease(error, first)));
        InstallModeChoice modeChoice =
                InstallModeChoice.of(catalog, subscriptionRequest, SandboxWithManager.OPERATOR_NAMESPACE);
        if (!modeChoice.isFeasible()) {
            reject(errors.stream().filter(error -> !error.packageName().equals(wanted.name())));
        }
        return new TryCommandPlan(catalog, subscriptionRequest, modeChoice);
    }

    /** The directory name is the only source for the version of an unreadable bundle. */
    private static boolean isInOlderRelease(CatalogProblem error, Version first) {
        return Stream.of(error.location().file().split("/"))
                .filter(directory -> directory.contains("."))
                .flatMap(directory -> Version.tolerant(directory).stream())
                .reduce((outer, inner) -> inner)
                .filter(version -> version.compareTo(first) < 0)
                .isPresent();
    }

    private static void reject(Stream<CatalogProblem> errors) {
        errors.findFirst().ifPresent(error -> {
            throw new InputException(error.location(), error.message());
        });
    }

    /** Whether the package has a dependency but is the only package in its source. */
    boolean lacksDependencies() {
        Bundle first = catalog.find(request.packageName())
                .flatMap(found -> found.bundle(request.firstRelease(catalog)))
                .orElseThrow();
        PackageDependencies needs = PackageDependencies.of(List.of(first));
        return catalog.packages().size() == 1
                && !(needs.packages().isEmpty() && needs.apis().isEmpty());
    }

    /** Authors often add a release to a non-default channel, and would not notice that it is not tested. */
    Optional<String> newerChannel() {
        CatalogPackage wanted = catalog.find(request.packageName()).orElseThrow();
        Comparator<Channel> byHead = comparing(
                channel -> wanted.bundle(channel.head().name()).orElseThrow().version());
        Channel followed = wanted.channel(request.channel()).orElseThrow();
        return wanted.channels().values().stream()
                .filter(other -> byHead.compare(other, followed) > 0)
                .max(byHead)
                .map(other -> "A newer release, " + other.head().name()
                        + ", is in another channel; to try that, add --channel " + ShellQuoting.quote(other.name()));
    }

    String head() {
        return request.newest().firstRelease(catalog);
    }
}
