package dev.jolm.client.install;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.ObjectNames;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.source.PackageDependencies;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A request to subscribe to a package.
 *
 * @param startingRelease the name of the first release to install; empty for the newest compatible one
 * @param convert whether to convert bundles that use removed APIs
 */
public record SubscriptionRequest(
        ObjectKey catalog, String packageName, String channel, String startingRelease, boolean convert) {
    private static final int MAX_LISTED = 12;

    public SubscriptionRequest(ObjectKey catalog, String packageName, String channel, String startingRelease) {
        this(catalog, packageName, channel, startingRelease, false);
    }

    /**
     * The named package or, if the name is empty, the only one that no other package depends on.
     *
     * @param source the catalog's name in messages
     */
    public static CatalogPackage choosePackage(Catalog catalog, String name, String source) {
        Set<String> names = catalog.packages().keySet();
        if (!name.isEmpty()) {
            return catalog.find(name)
                    .orElseThrow(
                            () -> new InputException(source + " has no package " + name + "; " + hint(name, names)));
        }
        Collection<CatalogPackage> all = catalog.packages().values();
        List<String> free = all.stream()
                .filter(one -> all.stream().noneMatch(other -> dependsOn(other, one)))
                .map(CatalogPackage::name)
                .toList();
        if (free.size() != 1) {
            throw ambiguous(source, names);
        }
        return catalog.find(free.get(0)).orElseThrow();
    }

    /**
     * If no channel is given, uses the default channel, or the first that has the starting release.
     *
     * @param from the version or name of the first release to install
     */
    public static SubscriptionRequest of(ObjectKey catalog, CatalogPackage wanted, String channel, String from) {
        List<Channel> channels = channels(wanted, channel);
        if (from.isEmpty()) {
            return new SubscriptionRequest(
                    catalog, wanted.name(), channels.get(0).name(), "");
        }
        Optional<Version> version = Version.tolerant(from);
        for (Channel searched : channels) {
            Optional<Bundle> start = releases(wanted, searched)
                    .filter(bundle -> bundle.name().equals(from)
                            || version.filter(bundle.version()::equals).isPresent())
                    .findFirst();
            if (start.isPresent()) {
                return new SubscriptionRequest(
                        catalog, wanted.name(), searched.name(), start.get().name());
            }
        }
        List<Version> newestFirst = channels.stream()
                .flatMap(searched -> releases(wanted, searched))
                .map(Bundle::version)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        throw new InputException((channel.isEmpty() ? "" : "channel " + channel + " of ") + "package " + wanted.name()
                + " has no release " + from + "; choose one of "
                + UntrustedTextFormatter.list(newestFirst, MAX_LISTED));
    }

    public static InputException ambiguous(String source, Set<String> packages) {
        return new InputException(source + " has " + packages.size() + " packages; specify one after it: "
                + UntrustedTextFormatter.list(packages, MAX_LISTED));
    }

    public SubscriptionRequest converting(boolean wanted) {
        return new SubscriptionRequest(catalog, packageName, channel, startingRelease, wanted);
    }

    public Subscription subscription(String namespace) {
        ObjectNode subscription = Subscription.TYPE.newObject(namespace, ObjectNames.valid(packageName));
        if (convert) {
            subscription.withObject("/metadata/annotations").put(RemovedApi.CONVERT, "true");
        }
        subscription.set(
                "spec",
                Json.tree(new Subscription.Spec(
                        packageName,
                        catalog.name(),
                        catalog.namespace(),
                        channel,
                        startingRelease,
                        InstallPlan.AUTOMATIC,
                        null)));
        return Subscription.of(subscription);
    }

    /** The first release to install, ignoring constraints. */
    public String firstRelease(Catalog content) {
        return startingRelease.isEmpty() ? channelIn(content).head().name() : startingRelease;
    }

    Channel channelIn(Catalog content) {
        return content.find(packageName)
                .flatMap(wanted -> wanted.channel(channel))
                .orElseThrow();
    }

    /** The same request without a starting release. */
    public SubscriptionRequest newest() {
        return new SubscriptionRequest(catalog, packageName, channel, "", convert);
    }

    private static boolean dependsOn(CatalogPackage dependent, CatalogPackage other) {
        PackageDependencies needs =
                PackageDependencies.of(List.copyOf(dependent.bundles().values()));
        return !dependent.name().equals(other.name())
                && (needs.packages().contains(other.name())
                        || !Collections.disjoint(
                                needs.apis(),
                                PackageDependencies.providedBy(
                                        List.copyOf(other.bundles().values()))));
    }

    private static List<Channel> channels(CatalogPackage wanted, String name) {
        if (name.isEmpty()) {
            return wanted.channels().values().stream()
                    .sorted(comparing(channel -> !channel.name().equals(wanted.defaultChannel())))
                    .toList();
        }
        return List.of(wanted.channel(name)
                .orElseThrow(() -> new InputException("package " + wanted.name() + " has no channel " + name + "; "
                        + hint(name, wanted.channels().keySet()))));
    }

    private static Stream<Bundle> releases(CatalogPackage wanted, Channel channel) {
        return channel.entries().stream().flatMap(entry -> wanted.bundle(entry.name()).stream());
    }

    private static String hint(String typed, Set<String> known) {
        return UntrustedTextFormatter.nearest(typed, known)
                .map(closest -> "did you mean " + closest + "?")
                .orElseGet(() -> "choose one of " + UntrustedTextFormatter.list(known, MAX_LISTED));
    }
}
