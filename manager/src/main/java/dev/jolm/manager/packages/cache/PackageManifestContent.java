package dev.jolm.manager.packages.cache;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.memory.HeapSizeEstimator;
import dev.jolm.api.memory.ParseMemoryScope;
import dev.jolm.api.packages.IconImage;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.packages.PackageManifest.Deprecation;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.Icon;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The parts of a PackageManifest that do not depend on its CatalogSource.
 *
 * @param labels the labels of the default channel's head, and its provider
 * @param icon omitted unless it is an image
 */
record PackageManifestContent(PackageManifest.Status status, Map<String, String> labels, Optional<Icon> icon) {
    static final Comparator<Bundle> HIGHEST_FIRST =
            comparing(Bundle::version).thenComparing(Bundle::name).reversed();

    private static final int MAX_LABELS = 100;
    private static final int MAX_LABEL_LENGTH = 1024;
    private static final long BYTES_PER_ENTRY = 500;
    private static final int SUMMARY_LENGTH = 1000;
    private static final Set<String> SUMMARY_ANNOTATIONS = Set.of("categories", "capabilities", "description");

    /** Empty if no channel has a head. */
    static Optional<PackageManifestContent> of(CatalogPackage found) {
        Supplier<CatalogPackage.Display> display = Suppliers.memoize(found.display()::get);
        Map<String, ReleaseDisplayMetadata> heads = new HashMap<>();
        Map<String, Long> sizes = new HashMap<>();
        List<PackageManifest.Channel> channels = new ArrayList<>();
        for (Channel channel : found.channels().values()) {
            head(found, channel).ifPresent(head -> {
                ReleaseDisplayMetadata shown = heads.computeIfAbsent(head.name(), name -> metadata(head, display));
                // Each channel gets its own copy of the description, as a tree and as text.
                ParseMemoryScope.charge(2
                                * sizes.computeIfAbsent(
                                        head.name(),
                                        name -> HeapSizeEstimator.of(Json.tree(List.of(
                                                shown.description(),
                                                shown.labels(),
                                                shown.icon().stream().toList()))))
                        + BYTES_PER_ENTRY * channel.entries().size());
                channels.add(new PackageManifest.Channel(
                        channel.name(),
                        head.name(),
                        shown.description(),
                        Deprecation.of(channel.deprecation()),
                        entries(found, channel)));
            });
        }
        return channels.stream()
                .min(comparing(channel -> !channel.name().equals(found.defaultChannel())))
                .map(main -> {
                    ReleaseDisplayMetadata shown = requireNonNull(heads.get(main.currentCSV()));
                    var status = new PackageManifest.Status(
                            "",
                            "",
                            "",
                            "",
                            found.name(),
                            shown.description().provider(),
                            main.name(),
                            Deprecation.of(found.deprecation()),
                            channels);
                    return new PackageManifestContent(
                            status,
                            labels(shown),
                            shown.icon()
                                    .filter(PackageManifestContent::isImage)
                                    .or(() -> Optional.ofNullable(display.get().icon())
                                            .filter(PackageManifestContent::isImage)));
                });
    }

    /** The head's manifests are discarded before the next head is read. */
    private static ReleaseDisplayMetadata metadata(Bundle head, Supplier<CatalogPackage.Display> display) {
        try (ParseMemoryScope scope = ParseMemoryScope.open()) {
            return ReleaseDisplayMetadata.of(
                    head, head.details().get(), () -> display.get().description());
        }
    }

    static Optional<Bundle> head(CatalogPackage found, Channel channel) {
        try {
            return found.bundle(channel.head().name());
        } catch (InputException headless) {
            return Optional.empty();
        }
    }

    /** The status, reduced to what a search needs. */
    ObjectNode summary() {
        ObjectNode summary = Json.tree(status, ObjectNode.class);
        for (JsonNode item : summary.path("channels")) {
            var channel = (ObjectNode) item;
            channel.remove("entries");
            ObjectNode head = channel.withObjectProperty("currentCSVDesc");
            if (channel.path("name").asText().equals(status.defaultChannel())) {
                head.retain(
                        "displayName",
                        "version",
                        "provider",
                        "annotations",
                        "keywords",
                        "description",
                        "customresourcedefinitions",
                        "apiservicedefinitions");
                head.withObjectProperty("annotations").retain(SUMMARY_ANNOTATIONS);
                head.put(
                        "description",
                        UntrustedTextFormatter.shorten(head.path("description").asText(), SUMMARY_LENGTH));
                head.findValues("owned")
                        .forEach(apis ->
                                apis.forEach(api -> ((ObjectNode) api).remove(List.of("displayName", "description"))));
            } else {
                head.retain("version");
            }
        }
        return summary;
    }

    private static boolean isImage(Icon icon) {
        return IconImage.of(icon).isPresent();
    }

    private static List<PackageManifest.Entry> entries(CatalogPackage found, Channel channel) {
        return channel.entries().stream()
                .flatMap(entry -> found.bundle(entry.name()).stream())
                .filter(bundle -> bundle.properties(BundleProperty.DEPRECATED).isEmpty())
                .sorted(HIGHEST_FIRST)
                .map(bundle -> new PackageManifest.Entry(
                        bundle.name(), bundle.version().toString(), Deprecation.of(bundle.deprecation())))
                .toList();
    }

    /** Labels are kept in memory, so their size is limited. */
    private static Map<String, String> labels(ReleaseDisplayMetadata shown) {
        CsvSpec.Link provider = requireNonNull(shown.description().provider());
        Map<String, String> labels = new HashMap<>();
        labels.put("provider", UntrustedTextFormatter.shorten(provider.name(), MAX_LABEL_LENGTH));
        labels.put("provider-url", UntrustedTextFormatter.shorten(provider.url(), MAX_LABEL_LENGTH));
        shown.labels().entrySet().stream()
                .filter(label -> label.getKey().length() + label.getValue().length() <= MAX_LABEL_LENGTH)
                .limit(MAX_LABELS)
                .forEach(label -> labels.put(label.getKey(), label.getValue()));
        return Map.copyOf(labels);
    }
}
