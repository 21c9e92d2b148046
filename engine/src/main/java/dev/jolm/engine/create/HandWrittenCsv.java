package dev.jolm.engine.create;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What people wrote in earlier CSVs. A generated CSV records a hash of each value that was derived, so a value that no
 * longer has its hash was edited and is kept, while the others follow the source.
 */
final class HandWrittenCsv {
    static final String GENERATED = Labels.JOLM_PREFIX + "generated";
    static final String ANNOTATIONS = "/metadata/annotations";
    static final String INSTALL_MODES = "/spec/installModes";
    static final String OWNED_CRDS = "/spec/customresourcedefinitions/owned";
    static final String OWNED_APIS = "/spec/apiservicedefinitions/owned";

    private static final List<String> MAPS = List.of("/spec", ANNOTATIONS, "/metadata/labels");
    /** These always follow the source, so that a bundle installs what the source does. */
    private static final List<String> INSTALLED = List.of("/spec/install", "/spec/webhookdefinitions");
    /** These are merged entry by entry, or describe one release. */
    private static final List<String> SEPARATE = List.of(
            "/spec/version",
            "/spec/replaces",
            "/spec/relatedImages",
            "/spec/customresourcedefinitions",
            "/spec/apiservicedefinitions",
            ANNOTATIONS + "/containerImage",
            pointer(ANNOTATIONS, GENERATED));

    private static final List<String> OF_ONE_RELEASE =
            List.of("/spec/release", ANNOTATIONS + "/olm.substitutesFor", ANNOTATIONS + "/createdAt");
    private static final List<String> SKIPS = List.of("/spec/skips", ANNOTATIONS + "/olm.skipRange");
    private static final int HASH_LENGTH = 8;

    private final Map<String, JsonNode> values = new TreeMap<>();
    private final Map<List<String>, ObjectNode> crds = new LinkedHashMap<>();
    private final Map<List<String>, ObjectNode> apis = new LinkedHashMap<>();
    private final Map<String, String> images = new TreeMap<>();
    /** The hashes of the values that a CSV among the sources sets. They follow it as derived ones do. */
    private final Set<String> fromSource = new HashSet<>();

    private final SourceObjects source;

    /**
     * Later CSVs take precedence.
     *
     * @param bases the CSVs among the sources
     */
    HandWrittenCsv(List<BundleManifests> earlier, List<BundleManifests> bases, Version version, SourceObjects source) {
        this.source = source;
        earlier.forEach(bundle -> read(bundle, version, false));
        bases.forEach(bundle -> read(bundle, version, true));
    }

    private void read(BundleManifests bundle, Version version, boolean isBase) {
        ClusterServiceVersion csv = bundle.csv();
        Set<String> generated =
                Set.copyOf(List.of(csv.annotation(GENERATED).orElse("").split(" ", -1)));
        boolean sameRelease = csv.version()
                .filter(other -> !other.equals(version) && !other.equals(Version.ZERO))
                .isEmpty();
        Map<String, JsonNode> fields = fields(csv.json());
        Stream.of("/spec/customresourcedefinitions/required", "/spec/apiservicedefinitions/required")
                .filter(pointer -> !csv.json().at(pointer).isEmpty())
                .forEach(pointer -> fields.put(pointer, csv.json().at(pointer)));
        fields.forEach((pointer, value) -> {
            if (generated.contains(hash(pointer, value)) || SEPARATE.contains(pointer) || isPlaceholder(value)) {
                return;
            }
            if (INSTALLED.contains(pointer)) {
                if (csv.annotation(GENERATED).isPresent()) {
                    source.warn(
                            csv,
                            "has edits in " + pointer.substring(1).replace('/', '.')
                                    + ", which are replaced by what the source says",
                            "make them in the source");
                }
            } else if (!sameRelease && !isBase && SKIPS.contains(pointer)) {
                source.note(
                        csv,
                        "has " + JsonPointer.compile(pointer).last().getMatchingProperty()
                                + ", which is about the upgrades to that release, and is not carried over");
            } else if (sameRelease || !OF_ONE_RELEASE.contains(pointer)) {
                values.put(pointer, value);
                if (isBase) {
                    fromSource.add(hash(pointer, value));
                }
            }
        });
        ManifestTrees.objects(csv.json().at(OWNED_CRDS)).forEach(entry -> {
            ObjectNode written = entry.deepCopy();
            entry.forEachEntry((field, value) -> {
                if (generated.contains(hash(entry.path("name").asText() + field, value))) {
                    written.remove(field);
                }
            });
            crds.merge(key(entry, "name", "version"), written, ObjectNode::setAll);
        });
        ManifestTrees.objects(csv.json().at(OWNED_APIS))
                .forEach(entry -> apis.put(key(entry, "name", "version", "group"), entry));
        // An image that the earlier Deployments mention belongs to the earlier release.
        Set<String> derived = RelatedImageFinder.find(
                        csv.spec().deployments().stream()
                                .map(entry -> new KubeObject(Json.object().set("spec", entry.spec())))
                                .toList(),
                        bundle.others())
                .keySet();
        List<CsvSpec.RelatedImage> written = csv.spec().relatedImages().stream()
                .filter(related -> !derived.contains(related.image()))
                .toList();
        written.forEach(related -> images.values().removeIf(name -> !name.isEmpty() && name.equals(related.name())));
        written.forEach(related -> images.put(related.image(), related.name()));
    }

    /** Scaffolding tools write these. */
    private static boolean isPlaceholder(JsonNode value) {
        return value.isNull()
                || (value.isContainerNode() && value.isEmpty())
                || List.of("", "[]").contains(value.isTextual() ? value.asText().strip() : "-");
    }

    Set<InstallMode> installModes() {
        return InstallMode.supported(Json.items(values.getOrDefault(INSTALL_MODES, Json.array()))
                .map(mode -> Json.bind(mode, InstallMode.Support.class, "spec.installModes"))
                .toList());
    }

    List<ObjectNode> aggregatedApis() {
        return List.copyOf(apis.values());
    }

    /** By image. */
    Map<String, String> relatedImages() {
        return images;
    }

    /** The examples that were written or edited by hand. */
    List<KubeObject> examples() {
        String text = values.getOrDefault(ANNOTATIONS + "/alm-examples", TextNode.valueOf("[]"))
                .asText();
        try {
            return ManifestTrees.objects(Json.parse(text)).map(KubeObject::new).toList();
        } catch (InputException malformed) {
            return List.of();
        }
    }

    /**
     * Records what is derived in a new CSV, and lays the hand-written values over it.
     *
     * @param settled the pointers whose derived values already take the hand-written ones into account
     */
    void mergeInto(ObjectNode csv, Set<String> settled) {
        Set<String> generated = new TreeSet<>(fromSource);
        fields(csv).forEach((pointer, value) -> {
            if (!SEPARATE.contains(pointer) && !settled.contains(pointer)) {
                generated.add(hash(pointer, value));
            }
        });
        Set<String> owned = new HashSet<>();
        ManifestTrees.objects(csv.at(OWNED_CRDS)).forEach(entry -> {
            String name = entry.path("name").asText();
            owned.add(name);
            Stream.of("displayName", "description")
                    .filter(entry::has)
                    .forEach(field -> generated.add(hash(name + field, entry.get(field))));
            // A new version of a CRD starts with the descriptors of another.
            Optional.ofNullable(crds.get(key(entry, "name", "version")))
                    .or(() -> crds.values().stream()
                            .filter(other -> other.path("name").asText().equals(name))
                            .reduce((first, last) -> last))
                    .ifPresent(written -> entry.setAll(written.deepCopy().remove(List.of("name", "version", "kind"))));
        });
        crds.keySet().stream()
                .map(key -> key.get(0))
                .filter(name -> !owned.contains(name))
                .forEach(name -> source.report(
                        FindingSeverity.WARNING,
                        BuiltInTypes.CRD.kind() + "/" + name,
                        "is owned by an earlier CSV, but is not in the source",
                        "add it to the source if the operator still serves it"));
        values.forEach((pointer, value) -> {
            JsonPointer at = JsonPointer.compile(pointer);
            if (!settled.contains(pointer)) {
                csv.withObject(at.head()).set(at.last().getMatchingProperty(), value);
            }
        });
        if (fromSource.contains(hash(INSTALL_MODES, values.getOrDefault(INSTALL_MODES, Json.array())))) {
            // The new CSV lists every mode, so its value differs from the source's.
            generated.add(hash(INSTALL_MODES, csv.at(INSTALL_MODES)));
        }
        csv.withObject(ANNOTATIONS).put(GENERATED, String.join(" ", generated));
    }

    private static Map<String, JsonNode> fields(ObjectNode csv) {
        Map<String, JsonNode> fields = new TreeMap<>();
        MAPS.forEach(map -> csv.at(map).forEachEntry((key, value) -> fields.put(pointer(map, key), value)));
        return fields;
    }

    private static String pointer(String parent, String key) {
        return JsonPointer.compile(parent).appendProperty(key).toString();
    }

    private static List<String> key(JsonNode entry, String... fields) {
        return Stream.of(fields).map(field -> entry.path(field).asText()).toList();
    }

    private static String hash(String place, JsonNode value) {
        return Hashes.sha256(place + Json.canonical(value)).substring(0, HASH_LENGTH);
    }
}
