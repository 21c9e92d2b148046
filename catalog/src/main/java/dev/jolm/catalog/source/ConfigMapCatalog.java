package dev.jolm.catalog.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.bundle.BundleProperties;
import dev.jolm.catalog.bundle.BundleRenderer;
import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.channels.PackageDocument;
import dev.jolm.catalog.fbc.CatalogBuilder;
import dev.jolm.catalog.fbc.Remarks;
import dev.jolm.catalog.files.Field;
import dev.jolm.model.Gvk;
import dev.jolm.model.InputException;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads a legacy ConfigMap catalog: three YAML lists, of CRDs, CSVs and package documents. */
public final class ConfigMapCatalog {
    private ConfigMapCatalog() {}

    /**
     * Reads what is usable and reports the rest.
     *
     * @param displayName the ConfigMap's name in messages
     * @throws InputException if a key is missing or is not a YAML list
     */
    public static LoadedCatalog read(Map<String, String> data, String displayName, Spool spool) {
        List<Field> crds = typed(list(data, "customResourceDefinitions", displayName), "CustomResourceDefinition");
        List<Field> csvs = typed(list(data, "clusterServiceVersions", displayName), ClusterServiceVersion.TYPE.kind());
        List<Field> documents = list(data, "packages", displayName);

        var findings = new Findings();
        List<PackageDocument> packages = documents.stream()
                .flatMap(document ->
                        findings.attempt(document.location(), "", () -> PackageDocument.read(document)).stream())
                .toList();
        var renderer = new BundleRenderer(spool);
        var warnings = new Remarks(packages.size() == 1 ? packages.get(0).name() : "", findings);
        List<Release> pool = csvs.stream()
                .flatMap(csv -> findings
                        .attempt(
                                csv.location(),
                                warnings.packageName(),
                                () -> renderer.render(csv, owned(csv, crds), warnings))
                        .stream())
                .toList();
        var builder = new CatalogBuilder();
        packages.forEach(document -> builder.add(document.parts(pool, packages.size() > 1, findings)));
        builder.add(findings.parts());
        return builder.build();
    }

    private static List<Field> list(Map<String, String> data, String key, String displayName) {
        String text = data.get(key);
        if (text == null) {
            throw new InputException(displayName + " has no data." + key + "; add it, as a YAML list");
        }
        return Yaml.read(text, displayName + " data." + key).stream()
                .flatMap(document -> Field.of(document).items().stream())
                .toList();
    }

    /** An item may omit its kind, because the list it is in implies it. */
    private static List<Field> typed(List<Field> items, String kind) {
        for (Field item : items) {
            if (!(item.json() instanceof ObjectNode object)) {
                throw item.error("must be a " + kind);
            }
            object.put("kind", kind);
        }
        return items;
    }

    private static List<Field> owned(Field csv, List<Field> crds) {
        List<Field> found = new ArrayList<>();
        for (Field owned :
                csv.get("spec").get("customresourcedefinitions").get("owned").items()) {
            List<Field> matching =
                    crds.stream().filter(crd -> defines(crd.json(), owned)).toList();
            if (matching.size() > 1) {
                throw new InputException(
                        matching.get(1).location(),
                        "version " + owned.get("version").text() + " of the CRD "
                                + owned.get("name").text() + " is defined twice; keep one");
            }
            matching.stream().filter(crd -> !found.contains(crd)).forEach(found::add);
        }
        return found;
    }

    private static boolean defines(JsonNode crd, Field owned) {
        String group = crd.at("/spec/group").asText();
        return owned.get("name").text().equals(crd.at("/spec/names/plural").asText() + "." + group)
                && BundleProperties.crdApis(crd)
                        .contains(new Gvk(
                                group,
                                owned.get("version").text(),
                                owned.get("kind").text()));
    }
}
