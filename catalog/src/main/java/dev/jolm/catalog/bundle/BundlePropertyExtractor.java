package dev.jolm.catalog.bundle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.fbc.BundlePropertyValidator;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Derives a bundle's properties: its package, and the APIs and packages it provides and requires. */
public final class BundlePropertyExtractor {
    private static final Comparator<BundleProperty> ORDER =
            Comparator.comparing(BundleProperty::type).thenComparing(property -> Json.canonical(property.value()));

    private BundlePropertyExtractor() {}

    static List<BundleProperty> derive(
            BundleManifests manifests,
            DocumentField csv,
            List<BundleProperty> declared,
            PackageProblemReporter warnings) {

        missingCrds(manifests, csv).stream().findFirst().ifPresent(absent -> {
            throw absent;
        });

        List<BundleProperty> properties = new ArrayList<>(declared);
        properties.addAll(annotated(csv, warnings));
        if (properties.stream().noneMatch(property -> property.type().equals(BundleProperty.PACKAGE))) {
            properties.add(ownPackage(csv.get("spec"), warnings.packageName()));
        }
        crdApis(manifests).forEach(api -> properties.add(BundleProperty.provides(api)));
        manifests.csv().providedApis().forEach(api -> properties.add(BundleProperty.provides(complete(api, csv))));
        manifests.csv().requiredApis().forEach(api -> properties.add(BundleProperty.requires(complete(api, csv))));
        List<BundleProperty> result = properties.stream()
                .filter(property -> !List.of(BundleProperty.BUNDLE_OBJECT, BundleProperty.CSV_METADATA)
                        .contains(property.type()))
                .distinct()
                .sorted(ORDER)
                .toList();
        if (result.stream()
                        .filter(property -> property.type().equals(BundleProperty.PACKAGE))
                        .count()
                > 1) {
            throw new InputException(csv.location(), "the bundle declares several olm.package properties", "keep one");
        }
        return result;
    }

    static Version version(List<BundleProperty> properties) {
        return properties.stream()
                .filter(property -> property.type().equals(BundleProperty.PACKAGE))
                .map(property -> Version.parse(property.text("version")))
                .findFirst()
                .orElseThrow();
    }

    /** Every version that a CRD of either API version defines; none for another kind of object. */
    public static List<Gvk> crdApis(JsonNode object) {
        if (!object.path("kind").asText().equals("CustomResourceDefinition")) {
            return List.of();
        }
        JsonNode spec = object.path("spec");
        return Stream.concat(
                        Json.items(spec.path("versions")).map(version -> version.path("name")),
                        Stream.of(spec.path("version")))
                .map(version ->
                        new Gvk(Json.text(spec.path("group")), Json.text(version), Json.text(spec.at("/names/kind"))))
                .filter(api -> !api.version().isEmpty() && !api.kind().isEmpty())
                .distinct()
                .toList();
    }

    /** An error for each CRD that the CSV owns and no manifest defines. */
    public static List<InputException> missingCrds(BundleManifests manifests, DocumentField csv) {
        CsvSpec spec = manifests.csv().spec();
        List<Gvk> crdApis = crdApis(manifests);
        List<InputException> absent = new ArrayList<>();
        for (int i = 0; i < spec.ownedCrds().size(); i++) {
            CsvSpec.CrdDescription owned = spec.ownedCrds().get(i);
            if (!crdApis.contains(owned.gvk())) {
                absent.add(csv.get("spec")
                        .get("customresourcedefinitions")
                        .get("owned")
                        .items()
                        .get(i)
                        .error(
                                "names the CRD " + owned.name() + " with kind " + owned.kind() + " and version "
                                        + owned.version() + ", which no manifest defines",
                                "add the CRD or fix this entry"));
            }
        }
        return absent;
    }

    private static List<Gvk> crdApis(BundleManifests manifests) {
        return manifests.others().stream()
                .flatMap(object -> crdApis(object.json()).stream())
                .toList();
    }

    private static Gvk complete(Gvk api, DocumentField csv) {
        if (api.kind().isEmpty() || api.version().isEmpty()) {
            throw csv.get("spec")
                    .error("owns or requires the API \"" + api + "\", which has no kind or no version", "set both");
        }
        return api;
    }

    private static BundleProperty ownPackage(DocumentField spec, String packageName) {
        Version version = spec.get("version").parse(Version::parseTolerant);
        BundleProperty own = BundleProperty.ofPackage(packageName, version.toString());
        String release = BundlePropertyValidator.release(spec.get("release"));
        if (!release.isEmpty()) {
            ((ObjectNode) own.value()).put("release", release);
        }
        return own;
    }

    /**
     * The properties in the CSV's annotation {@code olm.properties}.
     *
     * @throws InputException if they are malformed
     */
    public static List<BundleProperty> annotated(DocumentField csv, PackageProblemReporter warnings) {
        DocumentField annotation = csv.get("metadata").get("annotations").get("olm.properties");
        PackageProblemReporter relocated = new PackageProblemReporter(
                warnings.packageName(),
                problem -> warnings.about(problem.topic()).warn(annotation.location(), problem.message()));
        return annotation.parse(text -> Yaml.read(text, "its value").stream()
                .flatMap(document -> DocumentField.of(document).items().stream())
                .map(item -> BundlePropertyValidator.read(item, relocated))
                .toList());
    }
}
