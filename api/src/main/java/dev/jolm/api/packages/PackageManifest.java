package dev.jolm.api.packages;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CsvSpec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A package as one catalog offers it. Names repeat where several catalogs have a package. */
public record PackageManifest(
        ObjectNode json,

        @CrdFieldDescription("The package's details, as published by the catalog.")
        Status status) implements Resource {
    public static final ApiType TYPE =
            ApiType.namespaced("packages.operators.coreos.com/v1", "PackageManifest", "packagemanifests");

    /** The subresource with the package's icon. */
    public static final String ICON = "icon";

    /** The query parameter that chooses among catalogs, as {@code namespace/name}. */
    public static final String CATALOG = "catalog";

    /** The query parameter that, when set to {@link #SUMMARY}, omits fields that a search does not need. */
    public static final String VIEW = "view";

    public static final String SUMMARY = "summary";

    /** The annotation of a package whose icon is only a placeholder. */
    public static final String NO_ICON = Labels.JOLM_PREFIX + "no-icon";

    public static PackageManifest of(ObjectNode json) {
        return new PackageManifest(json, Json.bind(json.path("status"), Status.class, "status"));
    }

    public ObjectKey catalog() {
        return new ObjectKey(status.catalogSourceNamespace, status.catalogSource);
    }

    public record Status(
            @CrdFieldDescription("Name of the CatalogSource that provides the package.")
            String catalogSource,

            @CrdFieldDescription("Namespace of that CatalogSource.")
            String catalogSourceNamespace,

            @JsonInclude(JsonInclude.Include.ALWAYS) String catalogSourceDisplayName,
            @JsonInclude(JsonInclude.Include.ALWAYS) String catalogSourcePublisher,

            @CrdFieldDescription("Name of the package, for use in a Subscription's spec.name.")
            String packageName,

            @CrdFieldDescription("Provider of the newest release in the default channel.")
            CsvSpec.@Nullable Link provider,

            @CrdFieldDescription("The channel that is used when a Subscription does not specify one.")
            String defaultChannel,

            @CrdFieldDescription("Present if the whole package is deprecated.") @Nullable
            Deprecation deprecation,

            @CrdFieldDescription("The package's channels, sorted by name.")
            List<Channel> channels) {

        public Optional<Channel> channel(String name) {
            return channels.stream()
                    .filter(channel -> channel.name.equals(name))
                    .findFirst();
        }
    }

    public record Channel(
            @CrdFieldDescription("Name of the channel, for use in a Subscription's spec.channel.")
            String name,

            @CrdFieldDescription("The channel head: the release that upgrades in this channel end at.")
            String currentCSV,

            @CrdFieldDescription("Description of the channel head.")
            CsvDescription currentCSVDesc,

            @CrdFieldDescription("Present if the channel is deprecated.") @Nullable
            Deprecation deprecation,

            @CrdFieldDescription("The channel's releases, highest version first.")
            List<Entry> entries) {}

    public record Entry(
            @CrdFieldDescription("Name of the release, for use in a Subscription's spec.startingCSV.")
            String name,

            String version,

            @CrdFieldDescription("Present if the release is deprecated.") @Nullable
            Deprecation deprecation) {}

    public record Deprecation(String message) {
        public static @Nullable Deprecation of(String notice) {
            return notice.isEmpty() ? null : new Deprecation(notice);
        }

        public static String notice(@Nullable Deprecation deprecation) {
            return deprecation == null ? "" : deprecation.message;
        }
    }
}
