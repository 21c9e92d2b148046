package dev.jolm.manager.packages.cache;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.packages.CsvDescription;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.Icon;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.bundle.RelatedImageCollector;
import dev.jolm.catalog.fbc.CsvMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The display metadata of a release. It is read field by field, so that a malformed field is dropped and cannot stop a
 * client from decoding the whole list.
 *
 * @param icon the CSV's icon, if the CSV is available
 */
record ReleaseDisplayMetadata(CsvDescription description, Map<String, String> labels, Optional<Icon> icon) {
    /** Reads the inline CSV if there is one, or else the CSV metadata, the bundle's properties and the package. */
    static ReleaseDisplayMetadata of(Bundle bundle, Bundle.Details details, Supplier<String> packageDescription) {
        Optional<ObjectNode> csv = CsvMetadata.csvAmong(details.objects());
        JsonNode spec = csv.map(found -> found.path("spec")).orElseGet(Json::object);
        ObjectNode shown = csv.map(CsvMetadata::of)
                .or(() -> Optional.ofNullable(details.csvMetadata()))
                .orElseGet(Json::object);
        String description = Json.text(shown.path("description"));
        boolean namesApis = shown.has("crdDescriptions") || shown.has("apiServiceDefinitions");
        return new ReleaseDisplayMetadata(
                new CsvDescription(
                        shown.has("displayName") ? Json.text(shown.path("displayName")) : bundle.packageName(),
                        bundle.version().toString(),
                        link(shown.path("provider")),
                        Json.textMap(shown.path("annotations")),
                        Json.texts(shown.path("keywords")),
                        Json.items(shown.path("links"))
                                .map(ReleaseDisplayMetadata::link)
                                .toList(),
                        Json.items(shown.path("maintainers"))
                                .map(one -> new CsvSpec.Maintainer(text(one, "name"), text(one, "email")))
                                .toList(),
                        text(shown, "maturity"),
                        description.isEmpty() ? packageDescription.get() : description,
                        Json.items(shown.path("installModes"))
                                .map(mode -> new InstallMode.Support(
                                        text(mode, "type"),
                                        mode.path("supported").asBoolean()))
                                .toList(),
                        namesApis
                                ? apis(shown.path("crdDescriptions"), false)
                                : new CsvDescription.Apis(
                                        apis(bundle, BundleProperty.GVK), apis(bundle, BundleProperty.GVK_REQUIRED)),
                        apis(shown.path("apiServiceDefinitions"), true),
                        Json.items(shown.path("nativeAPIs"))
                                .map(api -> new Gvk(text(api, "group"), text(api, "version"), text(api, "kind")))
                                .toList(),
                        text(shown, "minKubeVersion"),
                        images(details, spec)),
                Json.textMap(shown.path("labels")),
                Json.items(spec.path("icon"))
                        .findFirst()
                        .map(icon -> new Icon(text(icon, "base64data"), text(icon, "mediatype"))));
    }

    private static List<String> images(Bundle.Details details, JsonNode spec) {
        return Stream.concat(details.relatedImages().stream(), RelatedImageCollector.namedIn(spec).stream())
                .map(CsvSpec.RelatedImage::image)
                .filter(image -> !image.isEmpty())
                .distinct()
                .toList();
    }

    private static CsvDescription.Apis apis(JsonNode definitions, boolean aggregated) {
        Function<String, List<CsvDescription.Api>> read = field -> Json.items(definitions.path(field))
                .map(api -> new CsvDescription.Api(
                        text(api, "name"),
                        aggregated ? text(api, "group") : "",
                        text(api, "version"),
                        text(api, "kind"),
                        text(api, "displayName"),
                        text(api, "description")))
                .toList();
        return new CsvDescription.Apis(read.apply("owned"), read.apply("required"));
    }

    private static List<CsvDescription.Api> apis(Bundle bundle, String propertyType) {
        return bundle.properties(propertyType).stream()
                .map(BundleProperty::gvk)
                .map(api -> new CsvDescription.Api("", api.group(), api.version(), api.kind(), "", ""))
                .toList();
    }

    private static CsvSpec.Link link(JsonNode link) {
        return new CsvSpec.Link(link.isTextual() ? link.asText() : text(link, "name"), text(link, "url"));
    }

    private static String text(JsonNode parent, String field) {
        return Json.text(parent.path(field));
    }
}
