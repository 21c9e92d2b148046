package dev.jolm.api.packages;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Description;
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

        @Description("What the catalog tells of the package.")
        Status status) implements Resource {
    public static final ApiType TYPE =
            ApiType.namespaced("packages.operators.coreos.com/v1", "PackageManifest", "packagemanifests");

    /** The subresource with the package's icon. */
    public static final String ICON = "icon";

    /** The query parameter that chooses among catalogs, as {@code namespace/name}. */
    public static final String CATALOG = "catalog";

    /** The query parameter that, as {@link #SUMMARY}, leaves out what a search does not need. */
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
            @Description("Name of the CatalogSource that offers the package.")
            String catalogSource,

            @Description("Namespace of that CatalogSource.") String catalogSourceNamespace,
            @JsonInclude(JsonInclude.Include.ALWAYS) String catalogSourceDisplayName,
            @JsonInclude(JsonInclude.Include.ALWAYS) String catalogSourcePublisher,

            @Description("What a Subscription gives as spec.name.")
            String packageName,

            @Description("Who provides the newest release of the default channel.")
            CsvSpec.@Nullable Link provider,

            @Description("The channel of a Subscription that names none.")
            String defaultChannel,

            @Description("Present if the whole package is deprecated.") @Nullable
            Deprecation deprecation,

            @Description("The streams of releases, by name.")
            List<Channel> channels) {

        public Optional<Channel> channel(String name) {
            return channels.stream()
                    .filter(channel -> channel.name.equals(name))
                    .findFirst();
        }
    }

    public record Channel(
            @Description("What a Subscription gives as spec.channel.")
            String name,

            @Description("The channel's head: the release to which its upgrades lead.")
            String currentCSV,

            @Description("What that release says of itself.")
            ReleaseDescription currentCSVDesc,

            @Description("Present if the channel is deprecated.") @Nullable
            Deprecation deprecation,

            @Description("The channel's releases, highest version first.")
            List<Entry> entries) {}

    public record Entry(
            @Description("What a Subscription gives as spec.startingCSV.")
            String name,

            String version,

            @Description("Present if the release is deprecated.") @Nullable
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
