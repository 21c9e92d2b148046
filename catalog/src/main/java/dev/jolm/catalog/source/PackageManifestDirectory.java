package dev.jolm.catalog.source;

import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.bundle.CatalogBundleBuilder;
import dev.jolm.catalog.channels.LegacyPackageManifest;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A package in the legacy package-manifest format: each CSV forms a bundle with the other objects in its directory. */
final class PackageManifestDirectory implements UnparsedPackage {
    private final PathWithDisplayName root;
    private final LegacyPackageManifest document;
    private final boolean shared;
    private final CatalogBundleBuilder renderer;
    private final CatalogProblemCollector problemCollector = new CatalogProblemCollector();

    /** @param shared whether the directory also has other package documents */
    PackageManifestDirectory(
            PathWithDisplayName root, LegacyPackageManifest document, boolean shared, CatalogBundleBuilder renderer) {
        this.root = root;
        this.document = document;
        this.shared = shared;
        this.renderer = renderer;
    }

    @Override
    public List<Job> jobs() {
        return manifestDirectories().stream()
                .map(directory -> new Job(
                        directory,
                        () -> attempt(directory.location(), () -> render(directory))
                                .orElse(List.of())))
                .toList();
    }

    private List<BundleWithChannels> render(PathWithDisplayName directory) {
        List<DocumentField> manifests = directory.visibleFiles().stream()
                .flatMap(file -> documents(file.confinedTo(root)).stream())
                .filter(BundleManifestReader::isManifest)
                .toList();
        List<DocumentField> companions = manifests.stream()
                .filter(manifest -> !BundleManifestReader.isCsv(manifest))
                .toList();
        var warnings = new PackageProblemReporter(document.name(), problemCollector);
        return manifests.stream()
                .filter(BundleManifestReader::isCsv)
                .flatMap(csv -> attempt(csv.location(), () -> renderer.render(csv, companions, warnings)).stream())
                .toList();
    }

    /** An invalid CSV affects only its own bundle, but any other file may belong to every bundle in the directory. */
    private List<DocumentField> documents(PathWithDisplayName file) {
        return BundleManifestReader.mentionsCsv(file)
                ? attempt(file.location(), () -> BundleManifestReader.inFile(file))
                        .orElse(List.of())
                : BundleManifestReader.inFile(file);
    }

    private <T> Optional<T> attempt(SourceLocation location, Supplier<T> work) {
        return problemCollector.attempt(location, document.name(), work);
    }

    @Override
    public List<CatalogFragment> assemble(List<BundleWithChannels> releases, List<CatalogFragment> existing) {
        List<CatalogFragment> catalogFragments = new ArrayList<>(existing);
        catalogFragments.addAll(document.parts(releases, shared, false, problemCollector));
        catalogFragments.addAll(problemCollector.parts());
        return catalogFragments;
    }

    @Override
    public List<PathWithDisplayName> manifestDirectories() {
        return directoriesFrom(root).toList();
    }

    private static Stream<PathWithDisplayName> directoriesFrom(PathWithDisplayName directory) {
        return Stream.concat(
                Stream.of(directory),
                directory.children().stream()
                        .filter(child ->
                                child.isDirectory() && !child.isHidden() && !Files.isSymbolicLink(child.path()))
                        .flatMap(PackageManifestDirectory::directoriesFrom));
    }

    @Override
    public boolean declaresProperties() {
        return false;
    }
}
