package dev.jolm.catalog.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundlePropertyExtractor;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the packages that provide some APIs, parsing only the files whose text suggests that they do. */
final class ApiProviderScanner {
    /** Enough to see the name of a CRD that starts its file, as nearly all do. */
    private static final int HEAD_BYTES = 4 << 10;

    private static final int WHOLE_BYTES = 128 << 20;

    private ApiProviderScanner() {}

    static Set<String> find(Map<String, UnparsedPackage> candidates, Set<Gvk> apis) {
        Set<String> providers = new TreeSet<>();
        Set<Gvk> missing = new HashSet<>(apis);
        List<Map.Entry<String, UnparsedPackage>> packages = List.copyOf(candidates.entrySet());
        for (int limit : new int[] {HEAD_BYTES, WHOLE_BYTES}) {
            Set<Gvk> sought = Set.copyOf(missing);
            List<Set<Gvk>> provided =
                    ParallelParser.map(packages, candidate -> provided(candidate.getValue(), sought, limit));
            for (int i = 0; i < packages.size(); i++) {
                if (!provided.get(i).isEmpty()) {
                    providers.add(packages.get(i).getKey());
                    missing.removeAll(provided.get(i));
                }
            }
        }
        return providers;
    }

    private static Set<Gvk> provided(UnparsedPackage candidate, Set<Gvk> sought, int limit) {
        Set<Gvk> found = new HashSet<>();
        for (PathWithDisplayName directory :
                sought.isEmpty() ? List.<PathWithDisplayName>of() : candidate.manifestDirectories()) {
            for (PathWithDisplayName file : directory.children()) {
                String text = file.peek(limit);
                if (sought.stream().anyMatch(api -> !found.contains(api) && suggests(text, api))) {
                    apisIn(file).filter(sought::contains).forEach(found::add);
                }
            }
        }
        return found;
    }

    /**
     * A CRD or an APIService contains both the group and the kind as values. A CSV that only requires the CRD has just
     * the kind.
     */
    private static boolean suggests(String text, Gvk api) {
        return hasValue(text, "group", api.group()) && hasValue(text, "kind", api.kind());
    }

    private static boolean hasValue(String text, String key, String value) {
        return text.contains(value)
                && Pattern.compile(key + "[\"']?\\s*:\\s*[\"']?" + Pattern.quote(value) + "(?![\\w.-])")
                        .matcher(text)
                        .find();
    }

    private static Stream<Gvk> apisIn(PathWithDisplayName file) {
        try {
            return BundleManifestReader.inFile(file).stream()
                    .map(DocumentField::json)
                    .flatMap(ApiProviderScanner::apisOf);
        } catch (InputException brokenBundlesProvideNothing) {
            return Stream.empty();
        }
    }

    private static Stream<Gvk> apisOf(JsonNode object) {
        return Stream.concat(
                BundlePropertyExtractor.crdApis(object).stream(),
                Json.items(object.at("/spec/apiservicedefinitions/owned"))
                        .map(owned -> new BundleProperty(BundleProperty.GVK, owned).gvk()));
    }
}
