package dev.jolm.engine.resolve;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Failures for requirements that name something that does not exist, each with the most likely fix. */
final class ResolutionNotFoundDiagnostics {
    private static final int MAX_LISTED = 8;

    private ResolutionNotFoundDiagnostics() {}

    /** Checks the catalog, the package and the channel. */
    static Optional<GroupResolutionOutcome.Failed> check(PackageRequirement requirement, VisibleCatalogs catalogs) {
        VisibleCatalog catalog = catalogs.catalog(requirement.catalog()).orElse(null);
        if (catalog == null) {
            return Optional.of(catalog(requirement, catalogs));
        }
        Catalog content = catalog.content();
        if (content == null) {
            return Optional.of(GroupResolutionOutcome.Failed.prevented(
                    catalog.describeProblem(),
                    "Resolution resumes automatically once it is available.",
                    List.of(catalog.key())));
        }
        CatalogPackage found = content.find(requirement.packageName()).orElse(null);
        if (found == null) {
            return Optional.of(packageName(requirement, content, catalogs));
        }
        String channel = requirement.channel();
        return channel.isEmpty() || found.channel(channel).isPresent()
                ? Optional.empty()
                : Optional.of(channel(requirement, found));
    }

    private static GroupResolutionOutcome.Failed catalog(PackageRequirement requirement, VisibleCatalogs catalogs) {
        ObjectKey named = requirement.catalog();
        List<ObjectKey> visible =
                catalogs.all().stream().map(VisibleCatalog::key).toList();
        String hint = UntrustedTextFormatter.nearest(
                        named.name(), visible.stream().map(ObjectKey::name).toList())
                .flatMap(name ->
                        visible.stream().filter(key -> key.name().equals(name)).findFirst())
                .map(ResolutionNotFoundDiagnostics::didYouMean)
                .orElseGet(() -> elsewhere(requirement, catalogs));
        return GroupResolutionOutcome.Failed.unsatisfiable(
                "CatalogSource " + named + " does not exist, or is not visible from namespace " + catalogs.namespace()
                        + ".",
                hint
                        + "Fix spec.source and spec.sourceNamespace, or create the CatalogSource in this namespace or the global catalog namespace.");
    }

    private static GroupResolutionOutcome.Failed packageName(
            PackageRequirement requirement, Catalog content, VisibleCatalogs catalogs) {
        String name = requirement.packageName();
        String elsewhere = elsewhere(requirement, catalogs);
        if (content.packages().isEmpty()) {
            return GroupResolutionOutcome.Failed.unsatisfiable(
                    "catalog " + requirement.catalog() + " is empty, so it has no package " + name + ".",
                    elsewhere + "Publish the package there, or fix spec.source.");
        }
        String hint = elsewhere.isEmpty() ? nearest(name, content.packages().keySet()) : elsewhere;
        return GroupResolutionOutcome.Failed.unsatisfiable(
                "catalog " + requirement.catalog() + " has no package " + name + ".",
                requirement.installed().isEmpty()
                        ? hint + "Fix spec.name or spec.source."
                        : elsewhere
                                + "If the catalog has dropped it, publish it again or choose another catalog. Otherwise fix spec.name or spec.source.");
    }

    private static GroupResolutionOutcome.Failed channel(PackageRequirement requirement, CatalogPackage found) {
        String channel = requirement.channel();
        List<String> names = BundleConstraintIndex.channelsInOrder(found).stream()
                .map(other -> other.name() + (other.name().equals(found.defaultChannel()) ? " (the default)" : ""))
                .toList();
        return GroupResolutionOutcome.Failed.unsatisfiable(
                "package " + found.name() + " in catalog " + requirement.catalog() + " has no channel " + channel + ".",
                nearest(channel, found.channels().keySet()) + "Set spec.channel to one of: "
                        + UntrustedTextFormatter.list(names, MAX_LISTED) + ".");
    }

    static GroupResolutionOutcome.Failed startingCsv(
            PackageRequirement requirement, CatalogPackage found, List<Channel> searched) {
        String starting = requirement.startingRelease();
        String channel = requirement.channel();
        List<String> holding = found.channels().values().stream()
                .filter(other -> other.entry(starting).isPresent())
                .map(Channel::name)
                .toList();
        List<String> names = searched.stream()
                .flatMap(other -> other.entries().stream())
                .map(Channel.Entry::name)
                .toList();
        String hint = holding.isEmpty()
                ? ofVersion(starting, found, names)
                        .map(ResolutionNotFoundDiagnostics::didYouMean)
                        .orElseGet(() -> nearest(starting, names))
                : "It is in channel " + UntrustedTextFormatter.list(holding, MAX_LISTED) + ". ";
        return GroupResolutionOutcome.Failed.unsatisfiable(
                "startingCSV " + starting + " is not in " + (channel.isEmpty() ? "any channel" : "channel " + channel)
                        + " of package " + found.name() + " in catalog " + requirement.catalog() + ".",
                hint + "Fix spec.startingCSV, or remove it to get the newest release.");
    }

    /** Users often specify a version instead of a CSV name. */
    private static Optional<String> ofVersion(String text, CatalogPackage found, List<String> names) {
        return Version.tolerant(text)
                .flatMap(version -> names.stream()
                        .filter(name -> found.bundle(name)
                                .filter(bundle -> bundle.version().equals(version))
                                .isPresent())
                        .findFirst());
    }

    private static String elsewhere(PackageRequirement requirement, VisibleCatalogs catalogs) {
        String name = requirement.packageName();
        List<ObjectKey> holding = catalogs.all().stream()
                .map(VisibleCatalog::key)
                .filter(key -> catalogs.find(key, name).isPresent())
                .toList();
        return holding.isEmpty()
                ? ""
                : "Package " + name + " is in catalog " + UntrustedTextFormatter.list(holding, MAX_LISTED) + ". ";
    }

    private static String nearest(String name, Collection<String> known) {
        return UntrustedTextFormatter.nearest(name, known)
                .map(ResolutionNotFoundDiagnostics::didYouMean)
                .orElse("");
    }

    private static String didYouMean(Object suggestion) {
        return "Did you mean " + suggestion + "? ";
    }
}
