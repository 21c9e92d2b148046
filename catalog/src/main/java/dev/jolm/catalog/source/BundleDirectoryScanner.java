package dev.jolm.catalog.source;

import dev.jolm.api.InputException;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The bundles and package-manifest directories under a directory, found without parsing any manifest. */
final class BundleDirectoryScanner {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_DIRECTORIES = 200_000;
    private static final int SMALL_FILE_BYTES = 64 << 10;
    private static final int SNIFFED_BYTES = 16 << 20;
    private static final Pattern PACKAGE_NAME = Pattern.compile("(?i)packageName");

    /** A package-manifest directory, and its files that contain package documents. */
    record LegacyDirectory(PathWithDisplayName folder, List<PathWithDisplayName> packageFiles) {}

    private final PathWithDisplayName root;
    private final List<PathWithDisplayName> bundles = new ArrayList<>();
    private final List<LegacyDirectory> legacyDirectories = new ArrayList<>();
    private final List<PathWithDisplayName> otherFiles = new ArrayList<>();
    private final Set<Path> linkTargets = new HashSet<>();
    private int directories;

    BundleDirectoryScanner(PathWithDisplayName root) {
        this.root = root;
        visit(root, 0);
    }

    List<PathWithDisplayName> bundles() {
        return bundles;
    }

    List<LegacyDirectory> legacyDirectories() {
        return legacyDirectories;
    }

    boolean hasCatalogFiles() {
        return otherFiles.stream()
                .anyMatch(file -> FileBasedCatalogReader.OLM_SCHEMA
                        .matcher(file.peek(SNIFFED_BYTES))
                        .find());
    }

    private void visit(PathWithDisplayName folder, int depth) {
        if (++directories > MAX_DIRECTORIES) {
            throw new InputException(
                    root.location(),
                    "has more than " + MAX_DIRECTORIES + " directories",
                    "specify one closer to the bundles");
        }
        if (isBundle(folder)) {
            bundles.add(folder);
            return;
        }
        List<PathWithDisplayName> children =
                folder.children().stream().filter(child -> !child.isHidden()).toList();
        List<PathWithDisplayName> files =
                children.stream().filter(PathWithDisplayName::isFile).toList();
        List<PathWithDisplayName> packageFiles =
                files.stream().filter(BundleDirectoryScanner::isPackageFile).toList();
        if (!packageFiles.isEmpty() && children.stream().noneMatch(BundleDirectoryScanner::hasAnnotations)) {
            legacyDirectories.add(new LegacyDirectory(folder, packageFiles));
            return;
        }
        otherFiles.addAll(files);
        if (depth < MAX_DEPTH) {
            children.stream()
                    .filter(PathWithDisplayName::isDirectory)
                    .filter(this::isNew)
                    .forEach(child -> visit(child, depth + 1));
        }
    }

    /** Symlinks to packages are followed, but the same content must not be visited twice. */
    private boolean isNew(PathWithDisplayName folder) {
        try {
            if (!Files.isSymbolicLink(folder.path())) {
                return true;
            }
            Path target = folder.path().toRealPath();
            Path top = root.path().toRealPath();
            return !target.startsWith(top) && !top.startsWith(target) && linkTargets.add(target);
        } catch (IOException vanished) {
            return false;
        }
    }

    /** A bundle without its manifests or its metadata also counts, so that it is reported instead of ignored. */
    private static boolean isBundle(PathWithDisplayName folder) {
        if (hasAnnotations(folder)) {
            return true;
        }
        PathWithDisplayName manifests = folder.resolve("manifests");
        if (!manifests.isDirectory()) {
            return false;
        }
        return folder.resolve("metadata").isDirectory()
                || (manifests.visibleFiles().stream().anyMatch(BundleManifestReader::mentionsCsv)
                        && Stream.of(folder, manifests)
                                .flatMap(place -> place.visibleFiles().stream())
                                .noneMatch(BundleDirectoryScanner::isPackageFile));
    }

    private static boolean hasAnnotations(PathWithDisplayName folder) {
        return folder.resolve("metadata/annotations.yaml").isFile();
    }

    private static boolean isPackageFile(PathWithDisplayName file) {
        String start = file.peek(SMALL_FILE_BYTES);
        if (start.length() == SMALL_FILE_BYTES
                || !PACKAGE_NAME.matcher(start).find()
                || FileBasedCatalogReader.OLM_SCHEMA.matcher(start).find()) {
            return false;
        }
        try {
            return BundleManifestReader.inFile(file).stream().anyMatch(document -> document.has("packageName"));
        } catch (InputException broken) {
            return start.contains("currentCSV");
        }
    }
}
