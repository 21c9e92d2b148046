package dev.jolm.catalog.source;

import dev.jolm.api.Json;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.files.DocumentField;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Bundles outside a range are still parsed, for their edges. This keeps them from a listener, and their problems from users. */
final class VersionRangeReadListener implements BundleReadListener {
    private final Map<String, VersionPin> ranges;
    private final BundleReadListener listener;
    private final Set<String> excludedDirectories = ConcurrentHashMap.newKeySet();

    VersionRangeReadListener(Map<String, VersionPin> ranges, BundleReadListener listener) {
        this.ranges = ranges;
        this.listener = listener;
    }

    @Override
    public void parsed(String packageName, List<DocumentField> manifests, Optional<BundleDirectory> bundleDirectory) {
        VersionPin range = ranges.get(packageName);
        if (range != null
                && manifests.stream()
                        .filter(BundleManifestReader::isCsv)
                        .findFirst()
                        .flatMap(csv -> Version.tolerant(Json.text(csv.json().at("/spec/version"))))
                        .filter(version -> !range.contains(version))
                        .isPresent()) {
            bundleDirectory.ifPresent(
                    found -> excludedDirectories.add(found.root().name()));
        } else {
            listener.parsed(packageName, manifests, bundleDirectory);
        }
    }

    /** Whether it is a problem in the directory of a bundle that is outside its range. */
    boolean excludes(CatalogFragment fragment) {
        return fragment instanceof CatalogFragment.Reported reported
                && !reported.fatal()
                && excludedDirectories.stream()
                        .anyMatch(directory -> (reported.problem().location().file() + "/")
                                .replace('\\', '/')
                                .startsWith(directory.replace('\\', '/') + "/"));
    }
}
