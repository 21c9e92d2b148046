package dev.jolm.client.create;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundleMetadataDirectory;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A bundle on disk whose hand-written parts carry over to a new one. */
record EarlierBundle(PathWithDisplayName root, BundleManifests manifests, BundleMetadataDirectory metadata) {
    /** @throws InputException if it is not a bundle of this package */
    static EarlierBundle read(Path directory, String packageName) {
        var root = PathWithDisplayName.of(directory);
        BundleMetadataDirectory metadata = BundleMetadataDirectory.read(root);
        if (!metadata.packageName().equals(packageName)) {
            throw new InputException(
                    root.location(),
                    "is a bundle of the package " + metadata.packageName() + ", not " + packageName,
                    "fix --package, or name another directory");
        }
        return new EarlierBundle(root, BundleManifestReader.read(directory, root.name()), metadata);
    }

    /** The files among its manifests that jolm did not generate, with the objects in each. */
    Map<PathWithDisplayName, List<KubeObject>> handWrittenManifests() {
        Map<PathWithDisplayName, List<KubeObject>> files = new LinkedHashMap<>();
        for (PathWithDisplayName file : root.resolve("manifests").visibleFiles()) {
            if (!BundleDirectoryWriter.isGenerated(file)) {
                files.put(
                        file,
                        BundleManifestReader.inFile(file).stream()
                                .filter(BundleManifestReader::isManifest)
                                .map(document -> new KubeObject((ObjectNode) document.json()))
                                .toList());
            }
        }
        return files;
    }
}
