package dev.jolm.catalog.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.memory.HeapSizeEstimator;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.ParseMemoryScope;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundlePropertyExtractor;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.bundle.CatalogBundleBuilder;
import dev.jolm.catalog.channels.LegacyPackageManifest;
import dev.jolm.catalog.fbc.CatalogBuilder;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.CatalogMemoryLimiter;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a legacy ConfigMap catalog: three YAML lists, of CRDs, CSVs and package documents. */
public final class ConfigMapCatalogReader {
    private ConfigMapCatalogReader() {}

    /**
     * Reads what is usable and reports the rest.
     *
     * @param displayName the ConfigMap's name in messages
     * @throws InputException if a key is missing or is not a YAML list
     */
    public static CatalogLoadResult read(Map<String, String> data, String displayName, DiskSpool spool) {
        try (ParseMemoryScope scope = ParseMemoryScope.open()) {
            return parse(data, displayName, spool);
        }
    }

    private static CatalogLoadResult parse(Map<String, String> data, String displayName, DiskSpool spool) {
        List<DocumentField> crds =
                typed(list(data, "customResourceDefinitions", displayName), "CustomResourceDefinition");
        List<DocumentField> csvs =
                typed(list(data, "clusterServiceVersions", displayName), ClusterServiceVersion.TYPE.kind());
        List<DocumentField> documents = list(data, "packages", displayName);

        var problemCollector = new CatalogProblemCollector();
        List<LegacyPackageManifest> packages = packages(documents, problemCollector);
        var renderer = new CatalogBundleBuilder(spool);
        var warnings = new PackageProblemReporter(
                packages.size() == 1 ? packages.get(0).name() : "", problemCollector);
        List<BundleWithChannels> pool = csvs.stream()
                .flatMap(csv -> problemCollector
                        .attempt(
                                csv.location(),
                                warnings.packageName(),
                                () -> renderer.render(csv, owned(csv, crds), warnings))
                        .stream())
                .toList();
        var builder = new CatalogBuilder();
        var memory = new CatalogMemoryLimiter();
        pool.forEach(entry -> entry.bundle()
                .properties()
                .forEach(property -> MemoryAccount.retain(HeapSizeEstimator.of(property.value()))));
        Consumer<List<CatalogFragment>> add = parts -> {
            parts.forEach(memory::charge);
            builder.add(parts);
        };
        packages.forEach(document -> add.accept(document.parts(pool, packages.size() > 1, true, problemCollector)));
        add.accept(problemCollector.parts());
        return builder.build();
    }

    /** Of a package that is listed twice, the last entry counts, as in upstream OLM. */
    private static List<LegacyPackageManifest> packages(
            List<DocumentField> documents, CatalogProblemCollector problems) {
        Map<String, LegacyPackageManifest> byName = new LinkedHashMap<>();
        for (DocumentField document : documents) {
            problems.attempt(document.location(), "", () -> LegacyPackageManifest.read(document))
                    .map(read -> byName.put(read.name(), read))
                    .ifPresent(earlier -> new PackageProblemReporter(earlier.name(), problems)
                            .warn(
                                    earlier.location(),
                                    "this entry is ignored because the package is listed again at "
                                            + document.location(),
                                    "keep only one"));
        }
        return List.copyOf(byName.values());
    }

    private static List<DocumentField> list(Map<String, String> data, String key, String displayName) {
        String text = data.get(key);
        if (text == null) {
            throw new InputException(displayName + " has no data." + key, "add it, as a YAML list");
        }
        return Yaml.read(text, displayName + " data." + key).stream()
                .flatMap(document -> DocumentField.of(document).items().stream())
                .toList();
    }

    /** An item may omit its kind, because the list it is in implies it. */
    private static List<DocumentField> typed(List<DocumentField> items, String kind) {
        for (DocumentField item : items) {
            if (!(item.json() instanceof ObjectNode object)) {
                throw item.error("must be a " + kind);
            }
            object.put("kind", kind);
        }
        return items;
    }

    private static List<DocumentField> owned(DocumentField csv, List<DocumentField> crds) {
        List<DocumentField> found = new ArrayList<>();
        for (DocumentField owned :
                csv.get("spec").get("customresourcedefinitions").get("owned").items()) {
            List<DocumentField> matching =
                    crds.stream().filter(crd -> defines(crd.json(), owned)).toList();
            if (matching.size() > 1) {
                throw new InputException(
                        matching.get(1).location(),
                        "version " + owned.get("version").text() + " of the CRD "
                                + owned.get("name").text() + " is defined twice",
                        "keep one");
            }
            matching.stream().filter(crd -> !found.contains(crd)).forEach(found::add);
        }
        return found;
    }

    private static boolean defines(JsonNode crd, DocumentField owned) {
        String group = crd.at("/spec/group").asText();
        return owned.get("name").text().equals(crd.at("/spec/names/plural").asText() + "." + group)
                && BundlePropertyExtractor.crdApis(crd)
                        .contains(new Gvk(
                                group,
                                owned.get("version").text(),
                                owned.get("kind").text()));
    }
}
