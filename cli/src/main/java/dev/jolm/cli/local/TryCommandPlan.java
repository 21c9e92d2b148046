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
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.graph.UpgradeStep;
import dev.jolm.catalog.source.PackageDependencies;
import dev.jolm.cli.terminal.ShellQuoting;
import dev.jolm.client.install.InstallModeChoice;
import dev.jolm.client.install.SubscriptionRequest;
import dev.jolm.engine.check.BundleImageReader;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What {@code try} will install, resolved and validated without a cluster. */
record TryCommandPlan(Catalog catalog, SubscriptionRequest request, InstallModeChoice forecast) {
    static final ObjectKey CATALOG = new ObjectKey(SandboxWithManager.CATALOG_NAMESPACE, "try");

    private static final String PREVIOUS = "previous";

    /**
     * What the user asked for. Each part may be empty.
     *
     * @param added the name of a release that is being added to the catalog, and must be among those installed
     */
    record Choice(String packageName, String channel, String from, String added) {}

    /** @throws InputException if the requested package or release is missing from the source, or is invalid */
    static TryCommandPlan of(CatalogLoadResult loaded, String source, Choice choice, boolean convert) {
        String packageName = choice.packageName;
        Catalog catalog = loaded.catalog();
        List<CatalogProblem> errors = loaded.errors();
        if (packageName.isEmpty()) {
            reject(errors.stream()
                    .filter(error -> catalog.find(error.packageName()).isEmpty()));
        }
        CatalogPackage wanted = SubscriptionRequest.choosePackage(catalog, packageName, source);
        SubscriptionRequest subscriptionRequest;
        try {
            subscriptionRequest = request(wanted, choice).converting(convert);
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
        var tryPlan = new TryCommandPlan(catalog, subscriptionRequest, modeChoice);
        if (!choice.added.isEmpty() && tryPlan.path().stream().map(Bundle::name).noneMatch(choice.added::equals)) {
            throw new InputException(
                    "in channel " + subscriptionRequest.channel() + ", " + subscriptionRequest.firstRelease(catalog)
                            + " does not upgrade to " + choice.added,
                    "choose another --from or --channel; 'jolm catalog graph' shows the upgrades");
        }
        return tryPlan;
    }

    private static SubscriptionRequest request(CatalogPackage wanted, Choice choice) {
        if (choice.added.isEmpty() && !choice.from.equals(PREVIOUS)) {
            return SubscriptionRequest.of(CATALOG, wanted, choice.channel, choice.from);
        }
        SubscriptionRequest newest = SubscriptionRequest.of(CATALOG, wanted, choice.channel, choice.added);
        String from = choice.from.equals(PREVIOUS) ? previous(wanted, newest.channel(), choice.added) : choice.from;
        return from.isEmpty() ? newest : SubscriptionRequest.of(CATALOG, wanted, newest.channel(), from);
    }

    /** @param release empty for the channel's head */
    private static String previous(CatalogPackage wanted, String channelName, String release) {
        Channel channel = wanted.channel(channelName).orElseThrow();
        String name = release.isEmpty() ? channel.head().name() : release;
        return channel.entries().stream()
                .filter(entry -> entry.name().equals(name))
                .map(Channel.Entry::replaces)
                .filter(replaced -> wanted.bundle(replaced).isPresent())
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "in channel " + channelName + ", " + name + " replaces no release of these sources",
                        "give --from a version, or leave it out to test only the install"));
    }

    /** The first release, and those that it upgrades through if nothing holds it back. */
    List<Bundle> path() {
        CatalogPackage wanted = catalog.find(request.packageName()).orElseThrow();
        return UpgradeStep.path(
                wanted,
                wanted.channel(request.channel()).orElseThrow(),
                wanted.bundle(request.firstRelease(catalog)).orElseThrow());
    }

    /** The releases from the first to the one that was installed last. */
    List<Bundle> pathTo(String last) {
        List<Bundle> path = path();
        int end = path.stream().map(Bundle::name).toList().indexOf(last);
        return end >= 0
                ? path.subList(0, end + 1)
                : Stream.concat(
                                Stream.of(path.get(0)),
                                catalog.find(request.packageName()).flatMap(wanted -> wanted.bundle(last)).stream())
                        .toList();
    }

    /** Embeds the manifests of the releases to install, because the manager lacks the user's registry credentials. */
    TryCommandPlan withManifests(BundleImageReader images, Consumer<String> progress) {
        Stream<Bundle> resolved = Stream.of(
                        forecast, InstallModeChoice.in(forecast.placement(), catalog, request.newest()))
                .flatMap(choice -> choice.outcome().choices().stream())
                .map(choice -> choice.bundle());
        List<Bundle> needed = Stream.concat(path().stream(), resolved)
                .filter(bundle -> !bundle.image().isEmpty())
                .distinct()
                .toList();
        Map<Bundle, Bundle> embedded = new ConcurrentHashMap<>();
        ParallelParser.map(needed, bundle -> {
            progress.accept("Pulling " + bundle.image());
            Bundle content = images.read(bundle.image(), BundleReadListener.NONE, warning -> {});
            if (!content.name().equals(bundle.name())) {
                throw new InputException(
                        "the image of " + bundle.name() + ", " + bundle.image() + ", holds " + content.name(),
                        "fix the image in the catalog, or push the right bundle to it");
            }
            embedded.put(
                    bundle,
                    new Bundle(
                            bundle.name(),
                            bundle.packageName(),
                            bundle.version(),
                            "",
                            bundle.properties(),
                            content.needs(),
                            bundle.deprecation(),
                            content.details()));
            return bundle;
        });
        if (embedded.isEmpty()) {
            return this;
        }
        Catalog complete = Catalog.of(catalog.packages().values().stream()
                .map(found -> {
                    Map<String, Bundle> bundles = new LinkedHashMap<>(found.bundles());
                    bundles.replaceAll((name, bundle) -> embedded.getOrDefault(bundle, bundle));
                    return new CatalogPackage(
                            found.name(),
                            found.defaultChannel(),
                            found.channels(),
                            bundles,
                            found.deprecation(),
                            found.display());
                })
                .toList());
        // A catalog need not say which install modes a bundle supports.
        return new TryCommandPlan(
                complete, request, InstallModeChoice.of(complete, request, SandboxWithManager.OPERATOR_NAMESPACE));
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
