package dev.jolm.engine.resolve;

import static java.util.Comparator.comparing;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.engine.resolve.constraint.BundleConstraint;
import dev.jolm.engine.resolve.constraint.CandidateProperties;
import dev.jolm.engine.resolve.constraint.CelCostBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Finds the bundles of one catalog that satisfy a constraint. An index lives as long as its {@link Catalog} instance.
 */
final class BundleConstraintIndex {
    /** Weak keys compare by identity. No index may refer to its key. */
    private static final Cache<Catalog, BundleConstraintIndex> INDEXES =
            CacheBuilder.newBuilder().weakKeys().build();

    private final SortedMap<String, CatalogPackage> packages;
    private final Map<Gvk, Set<String>> packagesByApi = new HashMap<>();
    private final Cache<BundleConstraint, Matches> matches =
            CacheBuilder.newBuilder().maximumSize(1024).build();

    /** A bundle in a channel. */
    record Listing(Bundle bundle, String channel, Channel.Entry entry, boolean inDefaultChannel) {
        static Optional<Listing> of(CatalogPackage found, Channel channel, Channel.Entry entry) {
            return found.bundle(entry.name())
                    .map(bundle -> new Listing(
                            bundle, channel.name(), entry, channel.name().equals(found.defaultChannel())));
        }
    }

    /**
     * @param listings best first, each bundle once
     * @param excluded why other matching bundles cannot be selected
     * @param failure why the constraint could not be evaluated; empty if it could
     */
    record Matches(List<Listing> listings, List<String> excluded, String failure) {}

    private BundleConstraintIndex(SortedMap<String, CatalogPackage> packages) {
        this.packages = packages;
        for (CatalogPackage found : packages.values()) {
            for (Bundle bundle : found.bundles().values()) {
                for (Gvk api : CandidateProperties.of(bundle).apis()) {
                    packagesByApi
                            .computeIfAbsent(api, unused -> new TreeSet<>())
                            .add(found.name());
                }
            }
        }
    }

    static BundleConstraintIndex of(Catalog catalog) {
        return INDEXES.asMap().computeIfAbsent(catalog, unused -> new BundleConstraintIndex(catalog.packages()));
    }

    /** The default channel, then the others by name. */
    static List<Channel> channelsInOrder(CatalogPackage found) {
        return found.channels().values().stream()
                .sorted(comparing(channel -> !channel.name().equals(found.defaultChannel())))
                .toList();
    }

    Matches matching(BundleConstraint constraint) {
        return matches.asMap().computeIfAbsent(constraint, this::search);
    }

    private Matches search(BundleConstraint constraint) {
        List<Listing> listings = new ArrayList<>();
        List<String> excluded = new ArrayList<>();
        CelCostBudget budget = new CelCostBudget();
        try {
            for (String name : packagesToSearch(constraint)) {
                CatalogPackage found = packages.get(name);
                if (found != null) {
                    Set<String> passing = found.bundles().values().stream()
                            .filter(bundle -> constraint.test(CandidateProperties.of(bundle), budget))
                            .map(Bundle::name)
                            .collect(Collectors.toCollection(HashSet::new));
                    list(found, passing, listings, excluded);
                }
            }
        } catch (InputException e) {
            return new Matches(List.of(), List.of(), String.valueOf(e.getMessage()));
        }
        listings.sort(comparing(listing -> !listing.inDefaultChannel()));
        return new Matches(listings, excluded, "");
    }

    private static void list(
            CatalogPackage found, Set<String> unlisted, List<Listing> listings, List<String> excluded) {
        for (Channel channel : channelsInOrder(found)) {
            if (channel.entries().stream().noneMatch(entry -> unlisted.contains(entry.name()))) {
                continue;
            }
            try {
                for (Channel.Entry entry : channel.chain()) {
                    if (unlisted.remove(entry.name())) {
                        Listing.of(found, channel, entry).ifPresent(listings::add);
                    }
                }
            } catch (InputException e) {
                excluded.add("in package " + found.name() + ", " + e.getMessage());
            }
        }
        unlisted.stream()
                .sorted()
                .findFirst()
                .ifPresent(name -> excluded.add(
                        name + " matches, but is skipped or is not on the upgrade path to a channel head"));
    }

    private Set<String> packagesToSearch(BundleConstraint constraint) {
        if (constraint instanceof BundleConstraint.Api wanted) {
            return packagesByApi.getOrDefault(wanted.api(), Set.of());
        }
        if (constraint instanceof BundleConstraint.InPackage wanted) {
            return Set.of(wanted.name());
        }
        if (constraint instanceof BundleConstraint.All all) {
            return all.parts().stream()
                    .map(this::packagesToSearch)
                    .min(comparing(Set::size))
                    .orElse(packages.keySet());
        }
        if (constraint instanceof BundleConstraint.Any any) {
            return any.parts().stream()
                    .flatMap(part -> packagesToSearch(part).stream())
                    .collect(Collectors.toCollection(TreeSet::new));
        }
        return packages.keySet();
    }
}
