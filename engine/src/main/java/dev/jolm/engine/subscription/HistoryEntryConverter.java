package dev.jolm.engine.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.engine.resolve.InstalledRelease;
import dev.jolm.engine.resolve.PackageRequirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Converts between a release and its entry in a Subscription's history, keeping what resolution needs. */
public final class HistoryEntryConverter {
    private static final int MAX_PROPERTY_LENGTH = 2000;
    private static final Set<String> DEPENDENCY_PROPERTIES = Set.of(
            BundleProperty.PACKAGE_REQUIRED,
            BundleProperty.GVK_REQUIRED,
            BundleProperty.LABEL_REQUIRED,
            BundleProperty.CONSTRAINT);

    private HistoryEntryConverter() {}

    /** @param image the CSV's bundle image by digest; empty if there is none */
    public static ReleaseHistoryEntry newEntry(ClusterServiceVersion csv, String image) {
        InstalledRelease release = CsvReplacementChain.releaseOf(csv);
        Map<String, List<String>> apis = new TreeMap<>();
        List<ObjectNode> others = new ArrayList<>();
        for (BundleProperty property : release.properties()) {
            if (property.type().equals(BundleProperty.GVK)) {
                apis.computeIfAbsent(property.gvk().apiVersion(), unused -> new ArrayList<>())
                        .add(property.gvk().kind());
            } else if (DEPENDENCY_PROPERTIES.contains(property.type())
                    || (!property.type().equals(BundleProperty.PACKAGE)
                            && property.value().toString().length() <= MAX_PROPERTY_LENGTH)) {
                others.add(Json.tree(property, ObjectNode.class));
            }
        }
        return new ReleaseHistoryEntry(
                csv.name(),
                release.version().toString(),
                ReleaseHistoryEntry.Outcome.Installing,
                csv.text("/metadata/creationTimestamp"),
                "",
                "",
                image,
                apis,
                others,
                "",
                "",
                "",
                "",
                "",
                false);
    }

    static PackageRequirement.History of(Subscription subscription) {
        String packageName = subscription.spec().name();
        return new PackageRequirement.History(
                subscription.status().installedCSV(),
                ReleaseHistory.of(subscription).releases().stream()
                        .filter(ReleaseHistoryEntry::hasSucceeded)
                        .map(entry -> bundle(entry, packageName))
                        .toList(),
                ReleaseHistory.abandoned(subscription).stream()
                        .map(entry -> bundle(entry, packageName))
                        .toList());
    }

    private static Bundle bundle(ReleaseHistoryEntry historyEntry, String packageName) {
        List<BundleProperty> properties =
                new ArrayList<>(List.of(BundleProperty.ofPackage(packageName, historyEntry.version())));
        historyEntry
                .apis()
                .forEach((apiVersion, kinds) ->
                        kinds.forEach(kind -> properties.add(BundleProperty.provides(Gvk.of(apiVersion, kind)))));
        historyEntry
                .properties()
                .forEach(item -> properties.add(new BundleProperty(Json.text(item.path("type")), item.path("value"))));
        return new Bundle(
                historyEntry.name(),
                packageName,
                historyEntry.parsedVersion(),
                historyEntry.image(),
                properties,
                null,
                "",
                () -> Bundle.Details.NONE);
    }
}
